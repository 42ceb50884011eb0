package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.CosIdChains;
import dev.numerator.benchmarks.Dbms;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Statements per million ids, when each node draws 1,000 ids a second from one counter, for an hour from its first id. The
 * clock moves a second at a time, once all background fetches have ended.
 */
final class OneCounterLoad {

    private static final String NAME = "id";
    private static final int IDS_PER_SECOND = 1_000;
    private static final int SECONDS = 3_600;

    private OneCounterLoad() {}

    static void run(Dbms dbms, List<Integer> nodeCounts) throws IOException {
        for (int nodes : nodeCounts) {
            double ours = numerator(dbms, nodes);
            for (CosIdSetting setting : CosIdSetting.both(IDS_PER_SECOND)) {
                String label = "1 counter on " + nodes + (nodes == 1 ? " node" : " nodes");
                setting.report(label, ours, cosId(dbms, nodes, setting));
            }
        }
    }

    private static double numerator(Dbms dbms, int count) throws IOException {
        try (Rig rig = Rig.counting(dbms)) {
            List<LongSupplier> nodes = new ArrayList<>();
            while (nodes.size() < count) {
                nodes.add(rig.node().numerator.sequence(NAME)::nextLong);
            }
            return drawForAnHour(rig, nodes, rig::awaitQuiet);
        }
    }

    private static double cosId(Dbms dbms, int count, CosIdSetting setting) throws IOException {
        try (Rig rig = Rig.counting(dbms);
                CosIdChains chains = new CosIdChains(rig.database, rig.link.url(), 1)) {
            SimulatedPrefetch prefetch = new SimulatedPrefetch(rig.clock());
            chains.addRow(NAME);
            List<LongSupplier> nodes = new ArrayList<>();
            while (nodes.size() < count) {
                nodes.add(chains.join(NAME, setting.step(), setting.safeDistance(), prefetch)::generate);
            }
            return drawForAnHour(rig, nodes, prefetch::clockMoved);
        }
    }

    private static double drawForAnHour(Rig rig, List<LongSupplier> nodes, Runnable background) {
        long before = rig.link.statements();
        for (int second = 0; second < SECONDS; second++) {
            rig.moveClock(Duration.ofSeconds(1));
            for (LongSupplier node : nodes) {
                rig.ledger.draw(0, IDS_PER_SECOND, node);
            }
            background.run();
        }
        return (rig.link.statements() - before) * 1e6 / ((double) nodes.size() * IDS_PER_SECOND * SECONDS);
    }
}
