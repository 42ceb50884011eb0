package dev.numerator.internal.segment;

import java.util.concurrent.atomic.AtomicBoolean;

/** When and how a counter has the counter of the next period fetch its first range. */
final class NextPeriod {

    private final long from;
    private final Runnable prepare;
    private final AtomicBoolean pending = new AtomicBoolean(true);

    NextPeriod(long from, Runnable prepare) {
        this.from = from;
        this.prepare = prepare;
    }

    void prepareIfDue(long now) {
        if (now >= from && pending.getAndSet(false)) {
            prepare.run();
        }
    }

    /** Has it prepare once more, because the demand may have grown. */
    void repeat() {
        pending.set(true);
    }
}
