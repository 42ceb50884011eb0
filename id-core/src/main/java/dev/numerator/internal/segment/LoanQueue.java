package dev.numerator.internal.segment;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.internal.metrics.SequenceMetrics;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.schedule.RoundTask;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.store.CounterKey;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps of one counter's {@link Loan}s through the node's rounds, one at a time and oldest first. So however many
 * clients call, the counter has one place in a round, and holds one thread at most.
 *
 * <p>A suspension holds for the whole node: its own counter drops its values, and the monitor shows the suspension. The row
 * is read again only for a call, or when the status is read.
 */
final class LoanQueue implements RoundTask.Job, SequenceMetrics.Monitored {

    /** Reads the row, and writes nothing. */
    private static final RangeRequest RECHECK = new RangeRequest(0, 0, 0, -1, Long.MAX_VALUE, Long.MAX_VALUE);

    private record Step(Loan loan, RangeRequest request, CompletableFuture<Range> answer) {}

    private final CounterKey key;
    private final RangeSource source;
    private final NodeContext node;
    private final SequenceMetrics metrics;
    private final Runnable suspendOwnCounter;
    private final Queue<Step> steps = new ConcurrentLinkedQueue<>();

    private volatile RoundTask task;

    /** A row that is busy just once has mostly lost a race, and the next round will do. */
    private volatile boolean wasBusy;

    /** Set while the task waits for the row's lock. A new call learns that at once, and need not sit out the wait. */
    private volatile @Nullable SequenceLockException lock;

    /** The step whose operation is running; null for a recheck. */
    private volatile @Nullable Step running;

    private volatile @Nullable SequenceSuspendedException suspension;
    private volatile long written = -1;

    LoanQueue(CounterKey key, RangeSource source, NodeContext node, Runnable suspendOwnCounter) {
        this.key = key;
        this.source = source;
        this.node = node;
        this.metrics = node.metrics(key.name());
        this.suspendOwnCounter = suspendOwnCounter;
        this.task = new RoundTask(node.scheduler(), key, this);
    }

    /** The answer is the range or a refusal, and comes on a round's thread. Other failures go to {@link Loan#setBack}. */
    CompletableFuture<Range> reserve(Loan loan, RangeRequest request) {
        Step step = new Step(loan, request, new CompletableFuture<>());
        steps.add(step);
        Optional.ofNullable(lock).ifPresent(loan::setBack);
        resume();
        return step.answer;
    }

    /** The source has written this value, so the source itself would notice a row that was set back below it. */
    long written() {
        return written;
    }

    /** The counter has been advanced, which may have lifted its suspension. */
    void advanced() {
        if (suspension != null) {
            task.start();
        }
    }

    private void resume() {
        if (isAwaited()) {
            task.start();
            task.expedite();
        }
    }

    @Override
    public boolean isAwaited() {
        steps.removeIf(step -> step.loan.hasEnded());
        return !steps.isEmpty();
    }

    @Override
    public @Nullable Operation begin() {
        Step step = isAwaited() ? steps.peek() : null;
        running = step;
        if (step != null) {
            return Operation.reserve(source, step.request);
        }
        lock = null;
        if (!node.lifecycle().isRunning()) {
            forgetSuspension();
        }
        return suspension == null ? null : Operation.reserve(source, RECHECK);
    }

    @Override
    public void ended(Outcome outcome) {
        boolean busyAgain = wasBusy && outcome == Outcome.Plain.BUSY;
        wasBusy = outcome == Outcome.Plain.BUSY;
        if (outcome instanceof Outcome.Reserved reserved) {
            reserved(reserved.range());
        } else if (outcome instanceof Outcome.Failed failed) {
            failed(failed.failure());
        } else if (busyAgain) {
            failed(new SequenceLockException(key.name(), "its row is busy.", null));
        }
    }

    private void reserved(Range range) {
        lock = null;
        if (range.count() > 0) {
            written = range.last();
        }
        forgetSuspension();
        takeRunning().complete(range);
        resume();
    }

    /** Only the running step gets a refusal: a later one may have come after the advanceTo that lifts it. */
    private void failed(RuntimeException failure) {
        lock = failure instanceof SequenceLockException locked ? locked : null;
        if (failure instanceof SequenceSuspendedException suspended) {
            suspendOwnCounter.run();
            suspension = suspended;
            metrics.add(this);
        }
        if (SequenceException.isRefusal(failure)) {
            takeRunning().completeExceptionally(failure);
            resume();
            return;
        }
        steps.forEach(step -> step.loan.setBack(failure));
        if (lock != null && suspension == null && !isAwaited()) {
            // The next call must not wait out this task's pause, as the other counters of its batch would wait too.
            task.cancel();
            task = new RoundTask(node.scheduler(), key, this);
            wasBusy = false;
            lock = null;
            resume();
        }
    }

    private CompletableFuture<Range> takeRunning() {
        Step step = running;
        running = null;
        steps.remove(step);
        return step == null ? new CompletableFuture<>() : step.answer;
    }

    private void forgetSuspension() {
        if (suspension != null) {
            suspension = null;
            metrics.remove(this, 0);
        }
    }

    @Override
    public SequenceMetrics.Reading read() {
        task.recheck();
        return new SequenceMetrics.Reading(key.name() + key.qualifier(), 0, 0, false, 0, suspension, null);
    }
}
