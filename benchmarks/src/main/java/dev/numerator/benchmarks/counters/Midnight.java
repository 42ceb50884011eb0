package dev.numerator.benchmarks.counters;

import dev.numerator.SequenceStatus;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.benchmarks.Await;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.LocalTime;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * 50,000 tenants each take a daily number every five minutes, from 23:41 to 00:01. The outage lasts the final ten
 * minutes. A tenant's first call has to wait, and is not counted.
 */
final class Midnight {

    static final String HEAP = "-Xmx256m";

    private static final int TENANTS = 50_000;
    private static final Duration STEP = Duration.ofMinutes(5);
    private static final int STEPS = 4;
    private static final int STEPS_BEFORE_OUTAGE = 2;

    private Midnight() {}

    static void run(Dbms dbms, boolean outage) throws IOException {
        try (Rig rig = new Rig(dbms)) {
            rig.setClock(LocalTime.of(23, 41));
            DriverNode node = rig.node();
            rig.link.delay(Duration.ofMillis(2));
            Crowd.forEach(TENANTS, tenant -> rig.next(node, tenant));
            rig.awaitQuiet();
            long waitsBefore = Rig.total(node, SequenceStatus::waits);
            AtomicInteger failed = new AtomicInteger();
            long heap = 0;
            for (int step = 1; step <= STEPS; step++) {
                boolean down = outage && step > STEPS_BEFORE_OUTAGE;
                if (down) {
                    rig.link.refuse();
                }
                // The upkeep sees the last minute before the calls, as it would on a real clock.
                rig.moveClock(STEP.minusMinutes(1));
                pause(rig, down);
                rig.moveClock(Duration.ofMinutes(1));
                Crowd.forEach(TENANTS, tenant -> failed.addAndGet(call(rig, node, tenant, down) ? 0 : 1));
                if (!down) {
                    rig.awaitQuiet();
                }
                heap = Math.max(heap, megabytesInUse());
            }
            long waited = Rig.total(node, SequenceStatus::waits) - waitsBefore;
            Row.print(
                    "50,000 tenants cross midnight, 2 ms" + (outage ? ", in an outage of 10 minutes" : ""),
                    Row.text("%,d of %,d calls waited, %,d failed; %d MB", waited, TENANTS * STEPS, failed.get(), heap),
                    "None waits or fails, in 256 MB",
                    waited == 0 && failed.get() == 0);
        }
    }

    private static void pause(Rig rig, boolean down) {
        if (down) {
            Await.time(Rig.UPKEEP);
        } else {
            rig.settle();
        }
    }

    private static boolean call(Rig rig, DriverNode node, int tenant, boolean down) {
        if (down) {
            return rig.nextFromMemory(node, tenant);
        }
        try {
            rig.next(node, tenant);
            return true;
        } catch (SequenceUnavailableException e) {
            return false;
        }
    }

    private static long megabytesInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }
}
