package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;

import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** 1,000 new tenants each call once in an outage, and time out. When it ends, another name asks for its first number. */
final class AbandonedCalls {

    private static final int TENANTS = 1_000;

    private AbandonedCalls() {}

    static void run(Dbms dbms) throws IOException {
        for (int latency : List.of(2, 20)) {
            try (Rig rig = new Rig(dbms)) {
                DriverNode node = rig.node();
                rig.next(node, TENANTS);
                rig.link.delay(Duration.ofMillis(latency));
                rig.link.refuse();
                Crowd callers = new Crowd(TENANTS, tenant -> rig.next(node, tenant)).await();
                checkState(callers.failed() == TENANTS, "A new tenant was served during the outage");
                rig.link.restore();
                double millis = rig.firstNumberMillis(node, "other");
                Row.print(
                        "Another name, after 1,000 tenants called in an outage, " + latency + " ms",
                        Rig.describe(millis),
                        "Within 1 s",
                        millis <= 1_000);
            }
        }
    }
}
