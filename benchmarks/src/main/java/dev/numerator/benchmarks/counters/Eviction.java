package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** A lone node has room for 100 counters, and eight threads call 400 tenants at random. */
final class Eviction {

    private static final int TENANTS = 400;
    private static final int CALLS = 2_000;
    private static final int THREADS = 8;

    private Eviction() {}

    static void run(Dbms dbms) throws IOException {
        try (Rig rig = new Rig(dbms)) {
            DriverNode node = rig.node("numerator.max-counters=100");
            rig.link.delay(Duration.ofMillis(2));
            int[] tenants = new Random(1).ints(CALLS, 0, TENANTS).toArray();
            AtomicLongArray highest = new AtomicLongArray(TENANTS);
            Crowd.forEach(CALLS, THREADS, call -> {
                rig.moveClock(Duration.ofMillis(10));
                highest.accumulateAndGet(tenants[call], rig.next(node, tenants[call]), Math::max);
            });
            long skipped = IntStream.range(0, TENANTS).mapToLong(highest::get).sum() - CALLS;
            Row.print(
                    "A lone node, 400 tenants, `max-counters: 100`, 2 ms",
                    Row.text("%,d skipped for %,d issued: %,.1f%%", skipped, CALLS, 100.0 * skipped / CALLS),
                    "At most 10%",
                    skipped * 10 <= CALLS);
        }
    }
}
