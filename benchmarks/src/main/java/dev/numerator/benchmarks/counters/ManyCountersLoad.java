package dev.numerator.benchmarks.counters;

import dev.numerator.SequenceStatus;
import dev.numerator.benchmarks.CosIdChains;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import dev.numerator.benchmarks.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/**
 * Statements per million ids, when 10,000 counters are in steady use. Each is first brought to a random point between
 * two of its fetches. The counted seconds are real ones for Numerator, whose fetches wait for each other in real time.
 */
final class ManyCountersLoad {

    private static final int COUNTERS = 10_000;
    private static final int SECONDS = 10;
    private static final Duration TICK = Duration.ofMillis(10);
    private static final int TICKS_PER_SECOND = 100;
    private static final int CONNECTIONS = 20;

    /** Numerator sizes its ranges by demand, so it first sees this much of it. */
    private static final List<Integer> WARM_UP_SECONDS = List.of(100, 300);

    /** Numerator fetches when a fifth of what it holds is gone. */
    private static final int FETCHES_PER_HOLDING = 5;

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
            for (int seconds : WARM_UP_SECONDS) {
                rig.moveClock(Duration.ofSeconds(seconds));
                Crowd.forEach(COUNTERS, i -> rig.ledger.draw(i, seconds / secondsPerId, counters.get(i)));
                rig.awaitQuiet();
            }
            int idsPerFetch = (int) (Rig.total(node, SequenceStatus::held) / COUNTERS / FETCHES_PER_HOLDING);
            rig.moveClock(Duration.ofSeconds((long) idsPerFetch * secondsPerId / 2));
            stagger(rig, counters, idsPerFetch);
            rig.awaitQuiet();
            long fetches = Rig.total(node, SequenceStatus::fetches);
            long statements = rig.link.statements();
            double load = drawSteadily(rig, counters, secondsPerId, new Pace(TICK)::awaitTurn);
            Row.print(
                    "Numerator's work each second, " + label,
                    Row.text(
                            "%.0f ranges in %.1f statements",
                            (Rig.total(node, SequenceStatus::fetches) - fetches) / (double) SECONDS,
                            (rig.link.statements() - statements) / (double) SECONDS));
            return load;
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
        Random random = new Random(1);
        for (int i = 0; i < COUNTERS; i++) {
            rig.ledger.draw(i, random.nextInt(idsPerFetch), counters.get(i));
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
        return (rig.link.statements() - before) * 1e6 / ids;
    }
}
