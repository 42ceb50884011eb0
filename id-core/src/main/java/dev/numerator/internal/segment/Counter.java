package dev.numerator.internal.segment;

import dev.numerator.SequenceException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.internal.metrics.SequenceMetrics;
import dev.numerator.internal.schedule.Deadline;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.schedule.RoundTask;
import dev.numerator.internal.segment.Waiters.Waiter;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.store.CounterKey;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Issues the values of one name, scope and period on one node.
 *
 * <p>It cannot repeat a value. A range enters the {@link SegmentBuffer} only after its reservation has committed, and only
 * one fetch runs at a time. A value leaves the buffer once, through the {@link ActiveSegment} or under this monitor. The
 * active segment covers the buffer's lowest values, and is sealed before the buffer changes. So values rise, unless
 * {@link ThreadBlocks} hands them out. The monitor is never held during I/O or a wait.
 *
 * <p>On a stopped node, and after its eviction, it has no active segment. It fetches only what callers wait for, and
 * retires when they have left.
 */
public final class Counter implements SequenceMetrics.Monitored {

    /** Returned in place of a value when the caller must take the slow path. */
    public static final long NONE = -1;

    /** A pooled connection may be dead, or the row busy. A give-back that fails more often only leaves a gap. */
    private static final int GIVE_BACK_ATTEMPTS = 3;

    private volatile ActiveSegment active = ActiveSegment.CLOSED;

    /** Null if values must rise. To discard the threads' values, seal the active segment and then replace this. */
    private volatile @Nullable ThreadBlocks threadBlocks;

    private final CounterKey key;
    private final RangeSource source;
    private final long max;
    private final NodeContext node;
    private final CounterCache cache;
    private final RoundTask fetch;
    private final SequenceMetrics metrics;
    private volatile boolean evicted;
    private volatile boolean retired;
    private volatile @Nullable NextPeriod nextPeriod;
    private volatile @Nullable Runnable onRetired;

    /** The counter of the period before, from the time when that has prepared this one until its first use. */
    volatile @Nullable CounterKey preparedBy;

    // The monitor guards the fields below.
    private final SegmentBuffer buffer = new SegmentBuffer();
    private final Waiters waiters;
    private final PrefetchPolicy policy;
    private long issuedAtSweep;
    private boolean everCalled;

    /** A fetch is queued, running or waiting for its retry. */
    private boolean fetching;

    /** What the store is being asked for. If the counter is retired meanwhile, the give-back waits for the answer. */
    private @Nullable RangeRequest request;

    /** Why the last reservation failed. It is cleared only as the next range arrives, so a status never runs ahead. */
    private @Nullable RuntimeException failure;

    private long requestedAt;
    private int giveBacks;

    Counter(CounterKey key, RangeSource source, RangeSettings settings, NodeContext node, CounterCache cache) {
        this.cache = cache;
        this.key = key;
        this.source = source;
        this.max = settings.max();
        this.node = node;
        this.policy = new PrefetchPolicy(settings, node);
        this.waiters = new Waiters(key.name(), buffer);
        this.threadBlocks = settings.ordered() ? null : new ThreadBlocks();
        this.fetch = new RoundTask(node.scheduler(), key, new Fetch());
        this.metrics = node.metrics(key.name());
        metrics.add(this);
    }

    public CounterKey key() {
        return key;
    }

    /** The segment that callers may take values from directly; null if they must go through {@link #tryNext}. */
    public @Nullable ActiveSegment activeSegment() {
        return threadBlocks == null ? active : null;
    }

    /** The next value if it is certain to be at most {@code max}, or {@link #NONE}. */
    public long tryNext(long max) {
        ThreadBlocks blocks = threadBlocks;
        long value = blocks == null ? NONE : blocks.next(max);
        if (value != NONE) {
            return value;
        }
        ActiveSegment segment = active;
        if (blocks != null && max >= segment.width) {
            blocks.refill(segment);
            value = blocks.next(max);
        }
        return value != NONE ? value : segment.next(max);
    }

    /** As {@link #take}, without a lock; an empty list if the caller must take the slow path. */
    public List<Range> tryTake(int count, long max) {
        ActiveSegment segment = active;
        return max >= segment.width ? segment.take(count) : List.of();
    }

    /** Takes {@code count} values up to {@code max}, and waits for the store if need be. Empty if the counter is retired. */
    public List<Range> take(int count, long max, Deadline deadline) {
        Waiter waiter = new Waiter(count, max, new CompletableFuture<>());
        synchronized (this) {
            List<Range> refilled = tryTake(count, max);
            if (retired || !refilled.isEmpty()) {
                return refilled;
            }
            if (!everCalled) {
                everCalled = true;
                policy.firstCall(count);
            }
            seal();
            if (buffer.head().after() < max) {
                policy.narrow(max);
            }
            if (!waiters.serve(waiter)) {
                waiters.add(waiter);
                metrics.waited();
            }
            reopen();
        }
        return await(waiter, deadline);
    }

    /** Waits for an answer of the store, and takes no value. Returns false if the counter was retired meanwhile. */
    public boolean refresh(Deadline deadline) {
        Waiter waiter = new Waiter(0, max, new CompletableFuture<>());
        synchronized (this) {
            if (retired) {
                return !isRunning();
            }
            waiters.add(waiter);
            startFetch(0);
        }
        await(waiter, deadline);
        return !retired || !isRunning();
    }

    private List<Range> await(Waiter waiter, Deadline deadline) {
        Supplier<String> state = () -> "the counter" + key.qualifier() + " holds " + held() + " values, and ";
        return fetch.await(waiter.answer(), deadline, () -> withdraw(waiter), state);
    }

    private synchronized boolean withdraw(Waiter waiter) {
        boolean waiting = waiters.withdraw(waiter);
        if (waiting && !mayHoldRanges()) {
            reopen();
        }
        return waiting;
    }

    /** How many values are held in memory. */
    public synchronized long held() {
        return buffer.count() - active.issued();
    }

    /** How many values are left for this node, as of the store's last answer. Before the first, at most how many. */
    public synchronized long left() {
        return held() + policy.leftInStore();
    }

    /** Returns false if the counter was retired meanwhile. The counter that replaces it must then be advanced too. */
    public boolean advanceTo(long value, Deadline deadline) {
        node.scheduler().call(key.name(), deadline, () -> source.advanceTo(value));
        return skipThrough(value);
    }

    /** Issues only above the value from now on, and tells the store with the next fetch. Returns false if it is retired. */
    public synchronized boolean skipThrough(long value) {
        if (retired) {
            return false;
        }
        policy.raiseFloor(value);
        discardUpTo(value);
        if (fetch.failure() != null) {
            // The new floor may have lifted a suspension.
            startFetch(0);
            fetch.expedite();
        }
        if (buffer.count() > 0 || !waiters.isEmpty()) {
            reopen();
        }
        return true;
    }

    /** Has {@code prepare} run from the time {@code from} on, and again after each fetch. Only the first call counts. */
    public void prepareNextPeriod(long from, long now, Runnable prepare) {
        if (nextPeriod == null) {
            nextPeriod = new NextPeriod(from, prepare);
            prepareNextPeriodIfDue(now);
        }
    }

    void prepareNextPeriodIfDue(long now) {
        NextPeriod next = nextPeriod;
        if (next != null) {
            next.prepareIfDue(now);
        }
    }

    /** Fetches ahead of the first call, as much as the demand asks for. */
    synchronized void prefetch() {
        if (mayHoldRanges() && !retired && policy.isFetchDue(held(), issued())) {
            startFetch(cache.linger());
        }
    }

    /** Drops all values, because the row was found suspended. The next call then asks the store. */
    synchronized void suspend() {
        discardUpTo(Long.MAX_VALUE);
    }

    synchronized Demand demand() {
        return policy.demand(issued());
    }

    /** Starts from the demand of another period's counter, unless this one has issued values already. */
    synchronized void inherit(Demand demand) {
        if (issued() == 0) {
            policy.inherit(demand);
        }
    }

    /** Sets the one action to run when the counter is retired; runs it now if it is. */
    public void whenRetired(Runnable action) {
        onRetired = action;
        if (retired) {
            action.run();
        }
    }

    public boolean isRetired() {
        return retired;
    }

    /** Retires it as soon as no caller waits for it. */
    synchronized void evict() {
        evicted = true;
        if (waiters.isEmpty()) {
            retire();
        }
    }

    /** Undoes an eviction, unless the counter has retired already. */
    void keep() {
        evicted = false;
    }

    /** Stops issuing, for good, and offers the unused values back to the store. */
    synchronized void retire() {
        if (!retired) {
            seal();
            // This comes before anyone can see that it has retired, so its successor reserves after the give-back.
            if (request != null || buffer.count() > 0) {
                fetch.startLast(cache.linger());
            } else {
                fetch.cancel();
            }
            retired = true;
            threadBlocks = null;
            waiters.dismissAll();
            metrics.remove(this, issued());
            cache.forget(this);
        }
        Runnable action = onRetired;
        if (action != null) {
            action.run();
        }
    }

    private void seal() {
        buffer.issue(active.seal());
        active = ActiveSegment.CLOSED;
    }

    private void discardUpTo(long value) {
        seal();
        threadBlocks = threadBlocks == null ? null : new ThreadBlocks();
        buffer.discardUpTo(value);
    }

    /** Starts a fetch if one is due, and opens an active segment that ends where the next fetch will be due. */
    private void reopen() {
        if (!mayHoldRanges()) {
            if (waiters.isEmpty()) {
                retire();
            } else {
                startFetch(0);
            }
            return;
        }
        Range head = buffer.head();
        long width = policy.widthFor(head.first());
        long held = held();
        if (!waiters.isEmpty() || policy.isFetchDue(held, issued())) {
            startFetch(Math.min(cache.linger(), policy.slack(held)));
        }
        // The value that makes a fetch due takes the slow path. So does a burst that would outrun a lingering fetch.
        long beforeFetch = policy.beforeFetch(held, issued());
        long size = Math.min(beforeFetch > 0 ? beforeFetch - 1 : held / 2, ActiveSegment.MAX_SIZE);
        active = new ActiveSegment(head.take(Math.min(size, Math.min(head.count(), head.room(width)))), width);
    }

    private void startFetch(long lingerNanos) {
        if (fetching) {
            fetch.hurry(lingerNanos);
        } else {
            fetching = true;
            fetch.start(lingerNanos);
        }
        if (!waiters.isEmpty()) {
            fetch.expedite();
        }
    }

    /** The counter's work in the rounds: reservations, and a give-back once it has retired. */
    private final class Fetch implements RoundTask.Job {

        @Override
        public @Nullable Operation begin() {
            synchronized (Counter.this) {
                if (retired && buffer.count() == 0) {
                    fetch.cancel();
                    return null;
                } else if (retired) {
                    return Operation.giveBack(source, buffer.head().first() - 1);
                }
                RangeRequest wanted = policy.request(waiters.nextRequest(), held(), issued());
                request = mayHoldRanges() ? wanted : wanted.onlyNeeded();
                requestedAt = System.nanoTime();
                // A status that is read starts the task too.
                fetching = true;
                return Operation.reserve(source, request);
            }
        }

        @Override
        public void ended(Outcome outcome) {
            synchronized (Counter.this) {
                RangeRequest asked = request;
                request = null;
                if (outcome instanceof Outcome.Reserved answer) {
                    metrics.fetched(requestedAt);
                    reserved(Objects.requireNonNull(asked), answer.range());
                } else if (asked != null && outcome instanceof Outcome.Failed failed) {
                    metrics.failed();
                    reservationFailed(failed.failure());
                }
                boolean gaveUp = asked == null && ++giveBacks >= GIVE_BACK_ATTEMPTS;
                if (retired && (buffer.count() == 0 || outcome == Outcome.Plain.GIVEN_BACK || gaveUp)) {
                    fetch.cancel();
                }
            }
        }

        @Override
        public boolean isAwaited() {
            return !waiters.isEmpty();
        }
    }

    private void reserved(RangeRequest asked, Range range) {
        fetching = false;
        failure = null;
        seal();
        policy.fetched(asked, range, source.width());
        buffer.add(range);
        buffer.discardUpTo(policy.floor());
        if (retired) {
            return;
        }
        waiters.serveAll();
        if (range.count() == 0) {
            waiters.failBeyond(range.room(max));
        }
        NextPeriod next = nextPeriod;
        if (next != null) {
            next.repeat();
        }
        reopen();
    }

    private void reservationFailed(RuntimeException failure) {
        this.failure = failure;
        if (failure instanceof SequenceSuspendedException) {
            // Another node may have reserved the same values since the row was set back.
            suspend();
        }
        if (failure instanceof SequenceException refusal && SequenceException.isRefusal(refusal)) {
            // The store is asked again only for a later call, or when the status is read.
            fetching = false;
            waiters.failAsked(refusal);
        }
        if (!waiters.isEmpty()) {
            startFetch(0);
        } else if (!mayHoldRanges()) {
            retire();
        }
    }

    /** Whether it has issued a value since this was last asked. */
    synchronized boolean wasUsed() {
        long before = issuedAtSweep;
        issuedAtSweep = issued();
        return issuedAtSweep != before;
    }

    @Override
    public synchronized SequenceMetrics.Reading read() {
        fetch.recheck();
        double used = policy.used(buffer.count() == 0 ? null : buffer.head().drop(active.issued()));
        return new SequenceMetrics.Reading(
                key.name() + key.qualifier(),
                issued(),
                held(),
                everCalled,
                used,
                failure != null ? failure : fetch.failure(),
                null);
    }

    private long issued() {
        return buffer.issued() + active.issued();
    }

    private boolean mayHoldRanges() {
        return isRunning() && !evicted;
    }

    private boolean isRunning() {
        return node.lifecycle().isRunning();
    }
}
