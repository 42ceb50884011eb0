package dev.numerator.internal.schedule;

import dev.numerator.SequenceException;
import dev.numerator.SequenceUnavailableException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call to the store that is attempted until it succeeds. Attempts never overlap, and the pauses between them grow. The
 * monitor is not held during an attempt or a wait.
 */
public abstract class StoreTask {

    enum Phase {
        IDLE,
        QUEUED,
        RUNNING,
        PAUSED,
        /** Refused by the store. It is not attempted again until someone asks. */
        PARKED
    }

    final StoreScheduler scheduler;
    final String name;

    // The monitor guards the fields below.
    Phase phase = Phase.IDLE;
    boolean startAgain;
    boolean cancelled;
    int failures;
    long resumeAt;
    private @Nullable RuntimeException failure;
    private long expeditedUntil = System.nanoTime();

    StoreTask(StoreScheduler scheduler, String name) {
        this.scheduler = scheduler;
        this.name = name;
    }

    /** Hands the next attempt to a thread, which calls {@link #beginAttempt}. The monitor is held. */
    abstract void dispatch();

    /** Queues an attempt. If one is running, another follows it. */
    public synchronized void start() {
        switch (phase) {
            case IDLE -> queue();
            case RUNNING -> startAgain = true;
            case PARKED -> pauseFor(Backoff.FIRST);
            case QUEUED, PAUSED -> {}
        }
    }

    /** Keeps the pauses short for the length of one timeout, because a caller is waiting. */
    public synchronized void expedite() {
        long now = System.nanoTime();
        expeditedUntil = now + scheduler.timeoutNanos();
        long pause = isRefused() ? Backoff.FIRST : Backoff.whileAwaited(scheduler.timeoutNanos());
        if (phase == Phase.PAUSED && resumeAt - now > pause) {
            pauseFor(pause);
        }
    }

    /** Ends the attempts for good. A running attempt will finish. */
    public synchronized void cancel() {
        cancelled = true;
        scheduler.outages.ended(this, false);
        if (phase != Phase.RUNNING) {
            phase = Phase.IDLE;
        }
    }

    /** The last failure, until an attempt succeeds. */
    public synchronized @Nullable RuntimeException failure() {
        return failure;
    }

    /**
     * Waits for an answer that an attempt will give. It may fail only with a {@link SequenceException}.
     *
     * @param withdraw takes the caller's request back; false if it is too late, because the answer is there
     * @param state the caller's part of the error message if the wait fails
     */
    public <T> T await(
            CompletableFuture<T> answer, Deadline deadline, BooleanSupplier withdraw, Supplier<String> state) {
        // The task has been started. If the scheduler is closing, it may have dropped it.
        if (scheduler.isClosed() && withdraw.getAsBoolean()) {
            throw StoreScheduler.closed(name);
        }
        try {
            return answer.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw (SequenceException) Objects.requireNonNull(e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            boolean interrupted = e instanceof InterruptedException;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            // Read before the withdrawal, which may end the task.
            String attempts = describe();
            RuntimeException cause = failure();
            if (!withdraw.getAsBoolean()) {
                return await(answer, deadline, withdraw, state);
            }
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - deadline.began());
            String problem = (interrupted ? "interrupted" : "timed out") + " after " + millis
                    + " ms of waiting for the store: " + state.get() + attempts + ".";
            throw new SequenceUnavailableException(name, problem, interrupted ? e : cause);
        }
    }

    private synchronized String describe() {
        String now = switch (phase) {
            case IDLE, PARKED -> "no call to the store is due";
            case QUEUED -> "a call to the store is queued behind others";
            case RUNNING -> "a call to the store has not been answered";
            case PAUSED -> "a call to the store will be tried again";
        };
        RuntimeException last = failure();
        return last == null ? now : now + ", after " + Math.max(1, failures) + " failures; the last was " + last;
    }

    /** Returns false if the attempt is no longer wanted. */
    synchronized boolean beginAttempt() {
        if (phase != Phase.QUEUED) {
            return false;
        }
        phase = Phase.RUNNING;
        startAgain = false;
        return true;
    }

    /** Records how an attempt ended, and logs it if it is news. */
    synchronized void record(@Nullable RuntimeException error) {
        if (error == null) {
            forgetFailures(true);
        } else if (!cancelled) {
            scheduler.outages.failed(this, name, failure, error);
            failures++;
        }
        failure = error;
    }

    /** The task has succeeded, or is no longer needed. */
    void forgetFailures(boolean success) {
        scheduler.outages.ended(this, success);
        failures = 0;
        failure = null;
    }

    boolean isRefused() {
        return failure != null && SequenceException.isRefusal(failure);
    }

    void queue() {
        phase = cancelled ? Phase.IDLE : Phase.QUEUED;
        if (!cancelled) {
            dispatch();
        }
    }

    /** Ends an attempt that succeeded. */
    void finish() {
        phase = Phase.IDLE;
        if (startAgain) {
            queue();
        }
    }

    /** Ends an attempt that did not succeed, as the last of so many in a row. */
    void backOff(int attempts) {
        boolean awaited = expeditedUntil - System.nanoTime() > 0;
        pauseFor(Backoff.after(attempts, awaited ? Backoff.whileAwaited(scheduler.timeoutNanos()) : Long.MAX_VALUE));
    }

    private void pauseFor(long nanos) {
        phase = Phase.PAUSED;
        long due = System.nanoTime() + nanos;
        resumeAt = due;
        scheduler.after(nanos, () -> resume(due));
    }

    /** Does nothing if {@link #expedite} has replaced this pause with a shorter one. */
    private synchronized void resume(long due) {
        if (phase == Phase.PAUSED && resumeAt == due) {
            queue();
        }
    }

    /** An Error may be a passing lack of memory. Unless it is retried too, the task would never run again. */
    static RuntimeException retryable(Throwable failure) {
        return failure instanceof RuntimeException exception ? exception : new IllegalStateException(failure);
    }
}
