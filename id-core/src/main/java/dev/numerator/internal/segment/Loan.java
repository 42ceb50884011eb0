package dev.numerator.internal.segment;

import dev.numerator.SequenceLockException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.spi.Range;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A client's call for one range of a {@link LentCounter}. It ends with the range, with a failure, or when its caller stops
 * waiting. After its end nothing more is reserved for it, and a range that was on its way is dropped.
 */
public final class Loan {

    /** Longer than any node's timeout, which always applies. */
    public static final Duration UNTIL_TIMEOUT = Duration.ofDays(1);

    /** Once the store has answered, the wait ends after this part of the timeout has passed with no progress. */
    private static final int STALLS_PER_TIMEOUT = 4;

    /** Which failures of the store are tried again while the caller waits. A refusal never is. */
    public enum Retries {
        /** For a batch, whose other counters must not wait. */
        NONE,
        /** For a client that has other servers to try, and retries by itself. */
        WHILE_BUSY,
        /** For a client that never retries. */
        ALL
    }

    private final String name;
    private final Retries retries;
    private final long timeoutNanos;
    private final CompletableFuture<Range> result = new CompletableFuture<>();
    private volatile @Nullable RuntimeException lastFailure;

    Loan(String name, Retries retries, long timeoutNanos) {
        this.name = name;
        this.retries = retries;
        this.timeoutNanos = timeoutNanos;
    }

    /** Waits for loans of one node, and then ends them all. If the store has answered for some, the rest count as busy. */
    public static void await(Collection<Loan> loans, Duration longest) {
        long began = System.nanoTime();
        long timeout = loans.stream().mapToLong(loan -> loan.timeoutNanos).min().orElse(0);
        Semaphore ended = new Semaphore(0);
        for (Loan loan : loans) {
            var unused = loan.result.whenComplete((range, failure) -> ended.release());
        }
        try {
            for (int open = loans.size(); open > 0; ) {
                long left = Math.min(timeout, longest.toNanos()) - (System.nanoTime() - began);
                if (ended.tryAcquire(Math.min(left, timeout / STALLS_PER_TIMEOUT), TimeUnit.NANOSECONDS)) {
                    open--;
                } else if (left <= 0 || loans.stream().anyMatch(Loan::isAnswered)) {
                    break;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        boolean busy = loans.stream().anyMatch(Loan::isAnswered);
        loans.stream().filter(loan -> !loan.hasEnded()).forEach(loan -> loan.abandon(busy));
    }

    /** The range, after {@link #await}. Throws the failure if there is none. */
    public Range range() {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Ends with the steps' result, unless it has ended before. */
    Loan follow(CompletableFuture<Range> steps) {
        var unused = steps.handle(
                (range, failure) -> failure == null ? result.complete(range) : result.completeExceptionally(failure));
        return this;
    }

    /** The store has failed for this counter, and will be asked again. */
    void setBack(RuntimeException failure) {
        lastFailure = failure;
        if (retries == Retries.NONE || (retries == Retries.WHILE_BUSY && !(failure instanceof SequenceLockException))) {
            result.completeExceptionally(failure);
        }
    }

    boolean hasEnded() {
        return result.isDone();
    }

    private boolean isAnswered() {
        return (result.isDone() && !result.isCompletedExceptionally())
                || (retries != Retries.ALL && lastFailure instanceof SequenceLockException);
    }

    private void abandon(boolean busy) {
        result.completeExceptionally(
                busy
                        ? new SequenceLockException(name, "its row stays busy.", lastFailure)
                        : new SequenceUnavailableException(name, "the store did not answer in time.", lastFailure));
    }
}
