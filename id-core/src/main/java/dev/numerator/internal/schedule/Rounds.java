package dev.numerator.internal.schedule;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.internal.schedule.RoundQueue.Lane;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.RangeStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queued {@link RoundTask}s in rounds: one call to the store for up to 1,000 counters. Tasks that arrive while
 * the threads are at work join the next round, so rounds grow with the load and the latency.
 *
 * <p>When a whole round fails, either the store or one member is the cause.
 *
 * <ul>
 *   <li>A refusal that names no sequence is the answer to all members.
 *   <li>Any other refusal, or a lock, comes from a member. So does a second failure, if the store has answered another round in
 *       between. The members then come again in smaller rounds, until the one at fault runs alone.
 *   <li>Any other failure is an outage. Only one small round at a time probes the store, until one is answered.
 * </ul>
 *
 * <p>The monitor is taken last: no task or job is called while it is held, apart from methods that take no lock.
 */
final class Rounds {

    static final int THREADS = 2;

    /** Into how many parts a failed round is split. */
    private static final int PARTS = 8;

    private static final int PROBE_SIZE = 100;

    private record Round(Lane lane, List<RoundTask> tasks, boolean probe) {}

    private final RangeStore store;
    private final StoreScheduler scheduler;
    private final RoundQueue queue = new RoundQueue();

    private int running;
    private int runningOthers;
    private boolean probing;

    /** A thread has been asked for, and has not yet taken its round. */
    private boolean starting;

    private int draining;
    private @Nullable Long wakeAt;
    private long answers;

    /** Doubles with each round of suspects that is answered. If none is at fault, their rounds soon grow large again. */
    private int trusted;

    private volatile @Nullable RuntimeException outage;
    private int failures;
    private long failedAt;
    private long pause;

    /** Until then a caller may be waiting, in any lane, so the pauses between probes stay short. */
    private long awaitedUntil = System.nanoTime();

    Rounds(RangeStore store, StoreScheduler scheduler) {
        this.store = store;
        this.scheduler = scheduler;
    }

    /** Queues the task. Returns false, and does not queue it, if it would make its round fail. */
    synchronized boolean add(RoundTask task, long lingerNanos) {
        if (task.entry.limit == 0 && trusted == 0 && !queue.holds(task)) {
            return false;
        }
        long now = System.nanoTime();
        awaitedUntil = task.job.isAwaited() ? now + scheduler.timeoutNanos() : awaitedUntil;
        queue.add(task, now + lingerNanos);
        dispatch();
        return true;
    }

    synchronized void putFirst(RoundTask task) {
        queue.putFirst(task);
    }

    synchronized void remove(RoundTask task) {
        queue.remove(task, System.nanoTime());
        dispatch();
    }

    /** The failure of the last round, while the store does not answer. */
    @Nullable
    RuntimeException outage() {
        return outage;
    }

    /** While the count of drains is above 0, give-backs run at once and on all threads, even during an outage. */
    synchronized void drain(int change) {
        draining += change;
        dispatch();
    }

    /** Whether no round runs, and none will unless the store comes back. */
    synchronized boolean isQuiet() {
        return running == 0 && (outage != null || queue.isEmpty());
    }

    /** Asks for a thread if a round is due, or else sets the timer for the next one. */
    private void dispatch() {
        if (starting || running == THREADS) {
            return;
        }
        long now = System.nanoTime();
        if (due(now) != null) {
            starting = true;
            running++;
            scheduler.round(this::work);
        } else if (outage == null ? runningOthers == 0 && !queue.isEmpty() : !probing && !queue.isEmpty()) {
            wakeAfter(outage == null ? queue.untilDue(now) : untilProbe(now), now);
        }
    }

    private @Nullable Lane due(long now) {
        if (draining > 0 && !queue.giveBacks.isEmpty() && (outage != null || queue.awaited.isEmpty())) {
            return queue.giveBacks;
        } else if (outage == null) {
            return queue.next(now, runningOthers > 0);
        }
        return probing || untilProbe(now) > 0 ? null : queue.forProbe(failures - 1);
    }

    private long untilProbe(long now) {
        long longest = now - awaitedUntil >= 0 ? pause : Backoff.whileAwaited(scheduler.timeoutNanos());
        return failedAt + Math.min(pause, longest) - now;
    }

    private void wakeAfter(long nanos, long now) {
        if (wakeAt == null || now + nanos - wakeAt < 0) {
            wakeAt = now + nanos;
            scheduler.after(nanos, this::wake);
        }
    }

    private synchronized void wake() {
        if (wakeAt != null && System.nanoTime() - wakeAt >= 0) {
            wakeAt = null;
        }
        dispatch();
    }

    private void work() {
        Round round = null;
        try {
            round = take();
            if (round != null) {
                run(round);
            }
        } finally {
            ended(round);
        }
    }

    private synchronized @Nullable Round take() {
        starting = false;
        long now = System.nanoTime();
        Lane lane = due(now);
        if (lane == null) {
            return null;
        }
        boolean probe = outage != null && !(draining > 0 && lane == queue.giveBacks);
        // Some probes have one member, because any other member might be what makes them all fail.
        int size = !probe ? RangeStore.ROUND_SIZE : failures / 3 % 2 == 0 ? PROBE_SIZE : 1;
        Round round = new Round(lane, queue.take(lane, size, trusted, now), probe);
        probing |= probe;
        runningOthers += lane == queue.awaited ? 0 : 1;
        dispatch();
        return round;
    }

    private synchronized void ended(@Nullable Round round) {
        running--;
        if (round != null) {
            probing &= !round.probe;
            runningOthers -= round.lane == queue.awaited ? 0 : 1;
        }
        dispatch();
    }

    private void run(Round round) {
        List<RoundTask> tasks = new ArrayList<>();
        List<Operation> operations = new ArrayList<>();
        for (RoundTask task : round.tasks) {
            Operation operation = task.beginAttempt() ? task.operation() : null;
            if (operation != null) {
                tasks.add(task);
                operations.add(operation);
            }
        }
        if (tasks.isEmpty()) {
            return;
        }
        List<Outcome> outcomes;
        try {
            outcomes = store.run(operations);
        } catch (RuntimeException | Error e) {
            fail(tasks, StoreTask.retryable(e));
            return;
        }
        end(tasks, outcomes);
    }

    private void end(List<RoundTask> tasks, List<Outcome> outcomes) {
        answered(tasks, outcomes);
        for (int i = 0; i < tasks.size(); i++) {
            tasks.get(i).end(outcomes.get(i));
        }
    }

    /** One attempt outside the rounds, on the caller's thread. */
    void runAlone(RoundTask task) {
        Operation operation = task.operation();
        if (operation != null) {
            Outcome outcome;
            try {
                outcome = operation.runAlone();
                answered(List.of(task), List.of(outcome));
            } catch (RuntimeException | Error e) {
                outcome = new Outcome.Failed(StoreTask.retryable(e));
            }
            task.end(outcome);
        }
    }

    private synchronized void answered(List<RoundTask> tasks, List<Outcome> outcomes) {
        if (outcomes.stream().allMatch(outcome -> outcome == Outcome.Plain.ALONE)) {
            return;
        }
        // A give-back can succeed without a call to the database, so it clears nobody.
        answers += outcomes.stream().anyMatch(Outcome.Reserved.class::isInstance) ? 1 : 0;
        if (tasks.stream().anyMatch(task -> task.entry.limit < RangeStore.ROUND_SIZE)) {
            trusted = Math.min(2 * trusted + 1, RangeStore.ROUND_SIZE);
        }
        for (RoundTask task : tasks) {
            task.entry.mayInsert = false;
            task.entry.limit = RangeStore.ROUND_SIZE;
            task.entry.answersAtFailure = -1;
        }
        if (outage != null) {
            outage = null;
            failures = 0;
            queue.restartWaits(System.nanoTime());
            dispatch();
        }
    }

    private void fail(List<RoundTask> tasks, RuntimeException failure) {
        if (failure instanceof SequenceException named
                && SequenceException.isRefusal(named)
                && named.getSequenceName() == null) {
            end(tasks, Collections.nCopies(tasks.size(), new Outcome.Failed(failure)));
            return;
        }
        boolean byMember = SequenceException.isRefusal(failure) || failure instanceof SequenceLockException;
        List<RoundTask> inOrder = noteFailure(tasks, failure, byMember);
        Outcome failed = new Outcome.Failed(failure);
        if (byMember && tasks.size() == 1) {
            tasks.get(0).end(failed);
            return;
        }
        // Each step of a split waits for the lock again. One member takes the failure, so the status shows it
        // meanwhile.
        boolean oneName = tasks.stream().allMatch(task -> task.name.equals(tasks.get(0).name));
        RoundTask witness = failure instanceof SequenceLockException && oneName ? tasks.get(0) : null;
        inOrder.forEach(task -> task.endWithRound(byMember && task != witness ? Outcome.Plain.ALONE : failed));
    }

    /** Returns the tasks in the order in which they should come again: the blocked ones last. */
    private synchronized List<RoundTask> noteFailure(
            List<RoundTask> tasks, RuntimeException failure, boolean byMember) {
        for (RoundTask task : tasks) {
            RoundQueue.Entry entry = task.entry;
            if (byMember || (entry.answersAtFailure >= 0 && entry.answersAtFailure < answers)) {
                entry.limit = tasks.size() == 1 ? 0 : (tasks.size() + PARTS - 1) / PARTS;
                trusted = 0;
            }
            entry.answersAtFailure = answers;
        }
        outage = byMember ? null : failure;
        failures = byMember ? 0 : failures + 1;
        failedAt = System.nanoTime();
        pause = Backoff.after(failures, Long.MAX_VALUE);
        if (failure instanceof SequenceLockException) {
            queue.blame(tasks, failedAt, scheduler.timeoutNanos());
        }
        return tasks.stream()
                .sorted(Comparator.comparing(task -> queue.isBlocked(task, failedAt)))
                .toList();
    }
}
