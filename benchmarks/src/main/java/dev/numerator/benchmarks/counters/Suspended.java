package dev.numerator.benchmarks.counters;

import dev.numerator.SequenceSuspendedException;
import dev.numerator.benchmarks.Await;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;

/** 300 tenants' rows are set back, and each tenant calls until it is refused. After that nobody calls. */
final class Suspended {

    private static final int TENANTS = 300;
    private static final Duration WATCHED = Duration.ofSeconds(5);

    private Suspended() {}

    static void run(Dbms dbms) throws IOException {
        try (Rig rig = Rig.counting(dbms)) {
            DriverNode node = rig.node();
            Crowd.forEach(TENANTS, tenant -> rig.next(node, tenant));
            rig.awaitQuiet();
            rig.operator().update("UPDATE numerator_sequence SET high_water = 0 WHERE name = ?", Rig.TENANTS);
            Crowd.forEach(TENANTS, 8, tenant -> Await.until("a tenant is refused", () -> isRefused(rig, node, tenant)));
            Await.time(Rig.UPKEEP);
            long before = rig.link.statements();
            Await.time(WATCHED);
            long statements = rig.link.statements() - before;
            Row.print(
                    "300 suspended counters, no callers",
                    Row.text("%,.1f statements a second", (double) statements / WATCHED.toSeconds()),
                    "None",
                    statements == 0);
        }
    }

    private static boolean isRefused(Rig rig, DriverNode node, int tenant) {
        try {
            rig.next(node, tenant);
            return false;
        } catch (SequenceSuspendedException e) {
            return true;
        }
    }
}
