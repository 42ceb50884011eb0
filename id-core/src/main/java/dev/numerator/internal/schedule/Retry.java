package dev.numerator.internal.schedule;

/** Runs a call to the store that is no part of a round, such as a lease's renewal, until it succeeds. */
public final class Retry extends StoreTask {

    private final Runnable action;

    public Retry(StoreScheduler scheduler, String name, Runnable action) {
        super(scheduler, name);
        this.action = action;
    }

    @Override
    void dispatch() {
        scheduler.attempt(failures > 0, this::attempt);
    }

    private void attempt() {
        if (!beginAttempt()) {
            return;
        }
        RuntimeException error = null;
        try {
            action.run();
        } catch (RuntimeException | Error e) {
            error = retryable(e);
        }
        synchronized (this) {
            record(error);
            if (error == null || cancelled) {
                finish();
            } else {
                backOff(failures);
            }
        }
    }
}
