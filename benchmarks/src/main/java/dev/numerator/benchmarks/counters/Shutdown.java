package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;

/** 10,000 tenants have taken one number each, and the application closes. Each row should then stand at 1. */
final class Shutdown {

    private static final int TENANTS = 10_000;
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private Shutdown() {}

    static void run(Dbms dbms) throws IOException {
        try (Rig rig = new Rig(dbms)) {
            DriverNode node = rig.node();
            Crowd.forEach(TENANTS, tenant -> rig.next(node, tenant));
            rig.awaitQuiet();
            checkState(rowsAhead(rig) == TENANTS, "Some tenants hold nothing to give back");
            rig.link.delay(Duration.ofMillis(2));
            long began = System.nanoTime();
            rig.stop(node);
            double millis = Crowd.millisSince(began);
            long kept = rowsAhead(rig);
            Row.print(
                    "Clean shutdown, 10,000 counters, 2 ms",
                    Row.text("%,.0f ms; %,d ranges not given back", millis, kept),
                    "All given back within 3 s",
                    kept == 0 && millis <= TIMEOUT.toMillis());
            // A row that was lowered too far would repeat a number now.
            rig.link.delay(Duration.ZERO);
            DriverNode successor = rig.node();
            Crowd.forEach(TENANTS, tenant -> rig.next(successor, tenant));
        }
    }

    private static long rowsAhead(Rig rig) {
        return requireNonNull(rig.operator()
                .queryForObject(
                        "SELECT COUNT(*) FROM numerator_sequence WHERE name = ? AND high_water > 1",
                        Long.class,
                        Rig.TENANTS));
    }
}
