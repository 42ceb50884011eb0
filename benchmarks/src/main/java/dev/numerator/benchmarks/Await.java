package dev.numerator.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting in real time. */
public final class Await {

    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofNanos(200_000);

    private Await() {}

    /** Throws if the condition has not held within a minute. */
    public static void until(String what, BooleanSupplier condition) {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()) {
            checkState(System.nanoTime() - began < LIMIT.toNanos(), "Gave up waiting until %s", what);
            time(POLL);
        }
    }

    public static void time(Duration duration) {
        nanoTime(System.nanoTime() + duration.toNanos());
    }

    static void nanoTime(long due) {
        for (long early; (early = due - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(early);
        }
    }
}
