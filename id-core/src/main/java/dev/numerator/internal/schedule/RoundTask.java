package dev.numerator.internal.schedule;

import dev.numerator.SequenceLockException;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.store.CounterKey;
import org.jspecify.annotations.Nullable;

/**
 * One counter's place in the {@link Rounds}. It is attempted until it succeeds, is refused or is cancelled.
 *
 * <p>A row that was busy is tried again in the next round. From then on it also waits for its lock, outside the rounds, if
 * the retry thread is free. So a contended row gets its turn, and locked rows hold at most that one thread.
 */
public final class RoundTask extends StoreTask {

    /** What the task does. No monitor of the scheduler is held while {@link #begin} or {@link #ended} runs. */
    public interface Job {

        /** The operation to attempt now, or null if none is needed any more. {@link #ended} follows unless it is null. */
        @Nullable
        Operation begin();

        /** Takes the outcome, and must not block. After {@code ALONE} the task comes again, alone or in a smaller round. */
        void ended(Outcome outcome);

        /** Whether a caller waits for it. It must take no lock. */
        boolean isAwaited();
    }

    /** A row counts as locked once it has been busy for this part of the timeout. */
    private static final int LOCKED_AFTER = 3;

    final CounterKey key;
    final Job job;

    /** Its state in the queue, which the monitor of {@link Rounds} guards. */
    final RoundQueue.Entry entry = new RoundQueue.Entry();

    private volatile int busy;
    private long busySince;
    private long linger;
    private boolean last;

    public RoundTask(StoreScheduler scheduler, CounterKey key, Job job) {
        super(scheduler, key.name());
        this.key = key;
        this.job = job;
    }

    @Override
    public synchronized void start() {
        start(0);
    }

    /** Like {@link #start()}, but unless a caller waits, the task may wait so many nanoseconds for others to join it. */
    public synchronized void start(long lingerNanos) {
        linger = lingerNanos;
        super.start();
    }

    /** Shortens the wait of a queued task, as {@link #start(long)} would have set it. It starts nothing. */
    public synchronized void hurry(long lingerNanos) {
        linger = Math.min(linger, lingerNanos);
        if (phase == Phase.QUEUED) {
            dispatch();
        }
    }

    @Override
    public synchronized void expedite() {
        super.expedite();
        hurry(0);
    }

    /** Attempts a refused task again, because someone wants to know its state. The pauses still apply. */
    public synchronized void recheck() {
        if (phase == Phase.PARKED && System.nanoTime() - resumeAt >= 0) {
            queue();
        }
    }

    /**
     * Starts the task for its last job, a give-back. Until it is cancelled, it has no pauses and logs nothing, and other
     * tasks of its key wait for it.
     */
    public synchronized void startLast(long lingerNanos) {
        last = true;
        linger = lingerNanos;
        scheduler.outages.ended(this, false);
        scheduler.rounds.putFirst(this);
        if (phase == Phase.RUNNING) {
            startAgain = true;
        } else {
            queue();
        }
    }

    @Override
    public synchronized void cancel() {
        super.cancel();
        scheduler.rounds.remove(this);
    }

    /** During an outage most tasks wait in the queue, and have no failure of their own. */
    @Override
    public synchronized @Nullable RuntimeException failure() {
        RuntimeException own = super.failure();
        return own == null && phase == Phase.QUEUED ? scheduler.rounds.outage() : own;
    }

    @Override
    void dispatch() {
        if (scheduler.rounds.add(this, linger)) {
            return;
        }
        if (job.isAwaited() && !(super.failure() instanceof SequenceLockException)) {
            // Locked rows may never leave the retry thread free.
            runAloneOn(false);
        } else if (!tryAlone()) {
            backOff(failures);
        }
    }

    /** Whether the row has been busy more than once in a row. */
    boolean isContended() {
        return busy > 1;
    }

    /** The operation of an attempt that has begun. If it is null, the attempt is over. */
    @Nullable
    Operation operation() {
        Operation operation;
        try {
            operation = job.begin();
        } catch (RuntimeException | Error e) {
            end(new Outcome.Failed(retryable(e)));
            return null;
        }
        if (operation == null) {
            synchronized (this) {
                busy = 0;
                forgetFailures(false);
                finish();
            }
        }
        return operation;
    }

    /** Ends an attempt with the outcome of its own operation. */
    void end(Outcome outcome) {
        tell(note(outcome));
        synchronized (this) {
            if (cancelled) {
                phase = Phase.IDLE;
            } else if (outcome == Outcome.Plain.ALONE) {
                runAloneOn(failures > 0);
            } else if (last) {
                queue();
            } else if (outcome == Outcome.Plain.BUSY) {
                retryBusyRow();
            } else if (outcome instanceof Outcome.Failed) {
                retryOrPark();
            } else {
                finish();
            }
        }
    }

    /** Without a caller, a row waits for its lock only once. */
    private void retryBusyRow() {
        if (busy == 1) {
            queue();
        } else if ((busy > 2 && !job.isAwaited()) || !tryAlone()) {
            backOff(Math.max(failures, busy - 1));
        }
    }

    private void retryOrPark() {
        if (!isRefused()) {
            backOff(failures);
        } else if (startAgain) {
            backOff(1);
        } else {
            phase = Phase.PARKED;
            resumeAt = System.nanoTime() + Backoff.after(failures, Long.MAX_VALUE);
        }
    }

    /** Ends an attempt whose whole round failed, and queues the task again. The queue makes the pause. */
    void endWithRound(Outcome outcome) {
        tell(note(outcome));
        synchronized (this) {
            queue();
        }
    }

    /** Records the outcome before any caller learns of it. A row that stays busy becomes a failure here. */
    private synchronized Outcome note(Outcome outcome) {
        Outcome noted = outcome;
        linger = 0;
        if (outcome == Outcome.Plain.ALONE) {
            return outcome;
        } else if (outcome == Outcome.Plain.BUSY) {
            long now = System.nanoTime();
            busySince = busy == 0 ? now : busySince;
            busy = busy + 1;
            if (now - busySince < scheduler.timeoutNanos() / LOCKED_AFTER) {
                return outcome;
            }
            String problem = "its row" + key.qualifier() + " is locked by another transaction.";
            noted = new Outcome.Failed(new SequenceLockException(name, problem, null));
        }
        RuntimeException error = noted instanceof Outcome.Failed failed ? failed.failure() : null;
        if (!(error instanceof SequenceLockException)) {
            busy = 0;
        }
        if (!last) {
            record(error);
        }
        return noted;
    }

    /** One job's fault must not leave the others of its round without their outcomes. */
    private void tell(Outcome outcome) {
        try {
            job.ended(outcome);
        } catch (RuntimeException | Error e) {
            StoreScheduler.LOG.log(System.Logger.Level.ERROR, "Could not finish a call to the store", e);
        }
    }

    private boolean tryAlone() {
        boolean free = scheduler.isRetryThreadFree();
        if (free) {
            runAloneOn(true);
        }
        return free;
    }

    /** The task counts as running from here on, so that nothing puts it into a round meanwhile. */
    private void runAloneOn(boolean retryThread) {
        phase = Phase.RUNNING;
        scheduler.attempt(retryThread, () -> {
            synchronized (this) {
                startAgain = false;
                if (cancelled) {
                    return;
                }
            }
            scheduler.rounds.runAlone(this);
        });
    }
}
