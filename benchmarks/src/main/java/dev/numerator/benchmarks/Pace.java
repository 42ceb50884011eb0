package dev.numerator.benchmarks;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A fixed schedule that starts now. A caller that falls behind catches up. */
final class Pace {

    private final long period;
    private long due = System.nanoTime();

    Pace(Duration period) {
        this.period = period.toNanos();
    }

    void awaitTurn() {
        for (long early; (early = due - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(early);
        }
        due += period;
    }
}
