package dev.numerator.internal.schedule;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The pauses between attempts, in nanoseconds. They double from 10 ms to 5 s, with jitter. */
final class Backoff {

    static final long FIRST = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST = TimeUnit.SECONDS.toNanos(5);
    private static final int ATTEMPTS_PER_TIMEOUT = 8;

    private Backoff() {}

    /** The pause after so many failures in a row. */
    static long after(int failures, long atMost) {
        long pause = Math.min(FIRST << Math.min(Math.max(0, failures - 1), 20), Math.min(LONGEST, atMost));
        return ThreadLocalRandom.current().nextLong(pause / 2, pause + 1);
    }

    /** The longest pause while a caller waits, so that several attempts fit into its timeout. */
    static long whileAwaited(long timeout) {
        return timeout / ATTEMPTS_PER_TIMEOUT;
    }
}
