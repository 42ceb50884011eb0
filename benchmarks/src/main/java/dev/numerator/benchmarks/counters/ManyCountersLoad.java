package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;

import dev.numerator.SequenceStatus;
import dev.numerator.benchmarks.CosIdChains;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import dev.numerator.benchmarks.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Statements per million ids, when 10,000 counters are in steady use. They are first spread evenly between
 * two of their fetches. The counted seconds are real ones for Numerator, whose fetches wait for each other in real time.
 */
final class ManyCountersLoad {

    private static final int COUNTERS = 10_000;
    private static final int SECONDS = 15;
    private static final Duration TICK = Duration.ofMillis(10);
    private static final int TICKS_PER_SECOND = 100;
    private static final int CONNECTIONS = 20;

    /** Numerator sizes its ranges by demand, and they have stopped growing after this much of it. */
    private static final int WARM_UP_SECONDS = 400;

    private ManyCountersLoad() {}

    static void run(Dbms dbms, int secondsPerId) throws IOException {
        String label = "10,000 counters at an id " + (secondsPerId == 1 ? "a second" : "per " + secondsPerId + " s");
        double ours = numerator(dbms, secondsPerId, label);
        for (CosIdSetting setting : CosIdSetting.both(1.0 / secondsPerId)) {
            setting.report(label, ours, cosId(dbms, secondsPerId, setting));
        }
    }

    private static double numerator(Dbms dbms, int secondsPerId, String label) throws IOException {
        try (Rig rig = Rig.counting(dbms)) {
            DriverNode node = rig.node();
            List<LongSupplier> counters = new ArrayList<>();
            for (int i = 0; i < COUNTERS; i++) {
                counters.add(node.numerator.sequence("n" + i)::nextLong);
            }
            Crowd.forEach(COUNTERS, i -> rig.ledger.draw(i, 1, counters.get(i)));
            int idsPerFetch = warmUp(rig, node, counters, secondsPerId);
            // Those that will come due then see their usual rate. A burst would make their fetches hurry.
            rig.moveClock(Duration.ofSeconds((long) idsPerFetch * secondsPerId - SECONDS));
            stagger(rig, counters, idsPerFetch);
            rig.awaitQuiet();
            long fetches = Rig.total(node, SequenceStatus::fetches);
            long statements = rig.link.statements();
            double load = drawSteadily(rig, counters, secondsPerId, new Pace(TICK)::awaitTurn);
            double ranges = (Rig.total(node, SequenceStatus::fetches) - fetches) / (double) SECONDS;
            double steady = (double) COUNTERS / secondsPerId / idsPerFetch;
            checkState(ranges > steady / 2, "%s ranges a second is no steady state, which needs %s", ranges, steady);
            Row.print(
                    "Numerator's work each second, " + label,
                    Row.text(
                            "%.0f ranges in %.1f statements",
                            ranges, (rig.link.statements() - statements) / (double) SECONDS));
            return load;
        }
    }

    /** Draws at the steady rate on a fast clock, until all have just fetched. Returns the ids since their fetch before. */
    private static int warmUp(Rig rig, DriverNode node, List<LongSupplier> counters, int secondsPerId) {
        rig.awaitQuiet();
        long fetches = Rig.total(node, SequenceStatus::fetches);
        for (int ids = 1, lastFetchAt = 0; ; ids++) {
            rig.moveClock(Duration.ofSeconds(secondsPerId));
            for (int i = 0; i < COUNTERS; i++) {
                rig.ledger.draw(i, 1, counters.get(i));
            }
            rig.awaitQuiet();
            long now = Rig.total(node, SequenceStatus::fetches);
            if (now - fetches > COUNTERS / 2) {
                if (lastFetchAt > 0 && ids * secondsPerId >= WARM_UP_SECONDS) {
                    return ids - lastFetchAt;
                }
                lastFetchAt = ids;
                fetches = now;
            }
        }
    }

    private static double cosId(Dbms dbms, int secondsPerId, CosIdSetting setting) throws IOException {
        try (Rig rig = Rig.counting(dbms);
                CosIdChains chains = new CosIdChains(rig.database, rig.link.url(), CONNECTIONS)) {
            SimulatedPrefetch prefetch = new SimulatedPrefetch(rig.clock());
            LongSupplier[] counters = new LongSupplier[COUNTERS];
            Crowd.forEach(COUNTERS, CONNECTIONS, i -> {
                chains.addRow("n" + i);
                counters[i] = chains.join("n" + i, setting.step(), setting.safeDistance(), prefetch)::generate;
                rig.ledger.draw(i, 1, counters[i]);
            });
            stagger(rig, List.of(counters), setting.step());
            // A chain tops itself up after its first id. Its steady state begins then.
            prefetch.runAll(CONNECTIONS);
            return drawSteadily(rig, List.of(counters), secondsPerId, prefetch::clockMoved);
        }
    }

    private static void stagger(Rig rig, List<LongSupplier> counters, int idsPerFetch) {
        for (int i = 0; i < COUNTERS; i++) {
            rig.ledger.draw(i, i % idsPerFetch, counters.get(i));
        }
    }

    private static double drawSteadily(Rig rig, List<LongSupplier> counters, int secondsPerId, Runnable afterTick) {
        long before = rig.link.statements();
        int idsPerTick = COUNTERS / secondsPerId / TICKS_PER_SECOND;
        int ids = 0;
        for (int tick = 0; tick < SECONDS * TICKS_PER_SECOND; tick++) {
            for (int i = 0; i < idsPerTick; i++, ids++) {
                rig.ledger.draw(ids % COUNTERS, 1, counters.get(ids % COUNTERS));
            }
            rig.moveClock(TICK);
            afterTick.run();
        }
        // Fetches that are due, and still wait for each other, belong to these ids too.
        rig.awaitQuiet();
        return (rig.link.statements() - before) * 1e6 / ids;
    }
}
