package dev.numerator.benchmarks;

import java.time.Duration;

/** A fixed schedule that starts now. A caller that falls behind catches up. */
public final class Pace {

    private final long period;
    private long due = System.nanoTime();

    public Pace(Duration period) {
        this.period = period.toNanos();
    }

    public void awaitTurn() {
        Await.nanoTime(due);
        due += period;
    }
}
