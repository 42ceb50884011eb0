package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.Await;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import dev.numerator.benchmarks.SlowLink;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** An outage empties 10,000 counters. It ends while 1,000 callers wait, on the counters that were emptied last. */
final class Recovery {

    private static final int COUNTERS = 10_000;
    private static final int CALLERS = 1_000;

    /** Long enough for the pauses between retries to have grown, and for a silent connection to be given up. */
    private static final Duration BEFORE_CALLERS = Duration.ofSeconds(3);

    private static final Duration CALLERS_WAIT = Duration.ofMillis(500);

    private Recovery() {}

    static void run(Dbms dbms) throws IOException {
        measure(dbms, "refused connections", SlowLink::refuse);
        measure(dbms, "silence", SlowLink::freeze);
    }

    private static void measure(Dbms dbms, String kind, Consumer<SlowLink> outage) throws IOException {
        try (Rig rig = new Rig(dbms)) {
            DriverNode node = rig.node();
            Crowd.forEach(COUNTERS, tenant -> rig.next(node, tenant));
            rig.awaitQuiet();
            rig.link.delay(Duration.ofMillis(20));
            outage.accept(rig.link);
            for (int tenant = 0; tenant < COUNTERS; ) {
                tenant += rig.nextFromMemory(node, tenant) ? 0 : 1;
            }
            Await.time(BEFORE_CALLERS);
            Crowd callers = new Crowd(CALLERS, caller -> rig.next(node, COUNTERS - 1 - caller));
            Await.time(CALLERS_WAIT);
            long ended = System.nanoTime();
            rig.link.restore();
            double slowest = callers.await().lastMillisAfter(rig.link.firstAnswer());
            Row.print(
                    "After " + kind + ", 10,000 counters due and 1,000 callers waiting, 20 ms",
                    Row.text(
                            "%,d failed; the last %,.0f ms after the first answer, %,.0f ms after the outage",
                            callers.failed(), slowest, callers.lastMillisAfter(ended)),
                    "All served within 1 s of the first answer",
                    callers.failed() == 0 && slowest <= 1_000);
        }
    }
}
