package dev.numerator.segment;

import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.background.Deadline;
import dev.numerator.background.Retry;
import dev.numerator.background.Tally;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Range;
import dev.numerator.store.RangeRequest;
import dev.numerator.store.RangeSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Issues the values of one (name, variables, period) on one node.
 *
 * <p>It cannot repeat a value: a range enters the stock only after its reservation has committed, one fetch runs at a
 * time, and a value leaves the stock once, through the window or under the lock. The window always covers the lowest
 * values of the stock and is sealed before the stock changes, so values rise. The lock is never held during I/O.
 */
public final class Counter implements Tally.Gauge {

    /** Returned in place of a value when the caller must take the slow path. */
    public static final long NONE = -1;

    private record Successor(long at, Supplier<Counter> counter) {}

    private volatile Window window = Window.CLOSED;

    private final CounterKey key;
    private final RangeSource source;
    private final Sizing sizing;
    private final Counters node;
    private final Retry fetch;
    private final Tally tally;

    // A lock, not a monitor: it pins no virtual thread. It guards all that follows.
    private final ReentrantLock lock = new ReentrantLock();
    private final Stock stock = new Stock();
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>(1);
    private Demand demand;
    private long issued;
    private long issuedAtSample;
    private long issuedAtSweep;

    /** Values up to this one are not to be issued. */
    private long floor;

    /** The largest value of the narrowest width in use. */
    private long width;

    /** As {@link #width}, but kept once it is used up, so that operators see that. */
    private long widthAskedFor;

    /** The store's last answer, which tells where the counter stands. */
    private @Nullable Range latest;

    /** Limits the next request after the store has said that it cannot serve all waiters. */
    private long askAtMost = Long.MAX_VALUE;

    /** A fetch is due, under way or waiting to be retried. */
    private boolean fetching;

    /** The store is being called. If the counter is retired meanwhile, that call gives back. */
    private boolean reserving;

    private boolean needed;
    private volatile boolean retired;
    private volatile @Nullable Successor successor;
    private volatile @Nullable Runnable onRetired;

    Counter(CounterKey key, RangeSource source, Sizing sizing, Counters node) {
        this.key = key;
        this.source = source;
        this.sizing = sizing;
        this.node = node;
        this.fetch = new Retry(node.background, key.name(), this::fetch);
        this.floor = sizing.start() - 1;
        this.width = sizing.max();
        this.widthAskedFor = width;
        this.tally = node.background.tally(key.name());
        this.demand = Demand.none(node.clock.millis());
        tally.add(this);
    }

    public CounterKey key() {
        return key;
    }

    /** The hot path: the next value, or {@link #NONE}. */
    public long tryNext() {
        return window.next();
    }

    /** The next value if it is certain to be at most {@code max}, or {@link #NONE}. */
    public long tryNext(long max) {
        Window open = window;
        return max >= open.width ? open.next() : NONE;
    }

    /**
     * Takes {@code count} values, none above {@code max}, and waits for the store if it has to.
     *
     * @return the values; an empty list if the counter is retired and must be looked up again
     */
    public List<Range> take(int count, long max, Deadline deadline) {
        Waiter waiter = new Waiter(count, max, new CompletableFuture<>());
        lock.lock();
        try {
            if (retired) {
                return List.of();
            }
            List<Range> refilled = tryTake(count, max);
            if (!refilled.isEmpty()) {
                return refilled;
            }
            sealWindow();
            Range head = stock.head();
            if (head == null || head.after() < max) {
                width = Math.min(width, max);
                widthAskedFor = max < sizing.max() ? width : widthAskedFor;
            }
            needed = true;
            if (!serve(waiter)) {
                waiters.add(waiter);
                tally.waits.incrementAndGet();
            }
            reopen();
        } finally {
            lock.unlock();
        }
        return deadline.await(key.name(), waiter.answer(), () -> withdraw(waiter), this::describe, fetch::failure);
    }

    /** As {@link #take}, without a lock; an empty list if the caller must take the slow path. */
    public List<Range> tryTake(int count, long max) {
        Window open = window;
        return max >= open.width ? open.next(count) : List.of();
    }

    /** How many values are held in memory. */
    public long held() {
        lock.lock();
        try {
            return stock.count() - window.issued();
        } finally {
            lock.unlock();
        }
    }

    /** How many values are left for this node, as of the store's last answer. Before the first, at most how many. */
    public long left() {
        lock.lock();
        try {
            Range end = latest == null
                    ? new Range(floor, 0, 1)
                    : new Range(Math.max(floor, latest.last()), 0, latest.stride());
            return held() + end.room(sizing.max());
        } finally {
            lock.unlock();
        }
    }

    /** Waits for an answer of the store, and takes no value. Returns false if the counter was retired meanwhile. */
    public boolean refresh(Deadline deadline) {
        Waiter waiter = new Waiter(0, sizing.max(), new CompletableFuture<>());
        lock.lock();
        try {
            if (retired) {
                return false;
            }
            waiters.add(waiter);
            startFetch();
        } finally {
            lock.unlock();
        }
        deadline.await(key.name(), waiter.answer(), () -> withdraw(waiter), this::describe, fetch::failure);
        return !retired;
    }

    /** Returns false if the counter was retired meanwhile, in which case its successor must be advanced too. */
    public boolean advanceTo(long value, Deadline deadline) {
        node.background.call(key.name(), deadline, () -> source.advanceTo(value));
        lock.lock();
        try {
            if (retired) {
                return false;
            }
            sealWindow();
            floor = Math.max(floor, value);
            stock.discardUpTo(floor);
            if (fetching) {
                fetch.hurry();
            }
            if (stock.count() > 0 || !waiters.isEmpty()) {
                reopen();
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Has the next period's counter fetch its first range once the clock reaches {@code at}. Only the first call counts. */
    public void prepareSuccessor(long at, Supplier<Counter> counter) {
        if (successor == null) {
            successor = new Successor(at, counter);
            prepareSuccessorIfDue(node.clock.millis());
        }
    }

    void prepareSuccessorIfDue(long now) {
        Successor next = successor;
        if (next != null && now >= next.at) {
            successor = new Successor(Long.MAX_VALUE, next.counter);
            next.counter.get().prepare();
        }
    }

    private void prepare() {
        lock.lock();
        try {
            if (!retired && latest == null) {
                startFetch();
            }
        } finally {
            lock.unlock();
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

    /** Stops issuing, for good, and offers the unused values back to the store. */
    void retire() {
        lock.lock();
        try {
            if (retired) {
                return;
            }
            retired = true;
            sealWindow();
            waiters.forEach(waiter -> waiter.answer().complete(List.of()));
            waiters.clear();
            tally.remove(this, issued);
            fetch.cancel();
            if (!reserving) {
                giveBack();
            }
        } finally {
            lock.unlock();
        }
        Runnable action = onRetired;
        if (action != null) {
            action.run();
        }
    }

    private void giveBack() {
        Range head = stock.head();
        if (head != null) {
            node.background.chore(() -> source.giveBack(head.first() - 1));
        }
    }

    private void sealWindow() {
        long taken = window.seal();
        window = Window.CLOSED;
        if (taken > 0) {
            stock.take(taken);
            issued += taken;
        }
    }

    /** Answers the waiter if the stock decides its call, one way or the other. */
    private boolean serve(Waiter waiter) {
        long usable = stock.countUpTo(waiter.max());
        if (usable >= waiter.count()) {
            issued += waiter.count();
            return waiter.answer().complete(stock.take(waiter.count()));
        }
        return usable < stock.count() && exhaust(waiter);
    }

    private boolean exhaust(Waiter waiter) {
        return waiter.answer()
                .completeExceptionally(SequenceExhaustedException.beyond(key.name(), waiter.count(), waiter.max()));
    }

    private boolean withdraw(Waiter waiter) {
        lock.lock();
        try {
            return waiters.remove(waiter);
        } finally {
            lock.unlock();
        }
    }

    /** Starts a fetch if one is due, and opens a window that ends where the next one will be. */
    private void reopen() {
        Range head = stock.head();
        if (head != null && head.first() > width) {
            width = sizing.max();
        }
        long lowWater = (long) (target() * Demand.LOW_WATER);
        long beforeFetch = stock.count() - lowWater;
        if (!waiters.isEmpty() || (beforeFetch <= 0 && mayHold() > stock.count())) {
            startFetch();
        }
        if (head != null) {
            long size = Math.min(Math.min(head.count(), head.room(width)), Window.MAX_SIZE);
            window = new Window(head.take(beforeFetch > 0 ? Math.min(size, beforeFetch) : size), width);
        }
    }

    private void startFetch() {
        if (!fetching) {
            fetching = true;
            fetch.start();
        }
        if (!waiters.isEmpty()) {
            fetch.hurry();
        }
    }

    private long target() {
        long wanted = Math.max(sizing.stepWithin(width), sampleDemand().target(node.reserveMillis));
        return Math.min(Math.min(wanted, sizing.maxStep()), mayHold());
    }

    private long mayHold() {
        return latest == null ? Long.MAX_VALUE : RangeRequest.mayHold(latest, width);
    }

    private Demand sampleDemand() {
        long total = issued + window.issued();
        Demand sampled = demand.sample(total - issuedAtSample, node.clock.millis(), node.reserveMillis);
        if (!sampled.equals(demand)) {
            demand = sampled;
            issuedAtSample = total;
        }
        return demand;
    }

    /** Takes over the demand of another period's counter, unless this one has a history of its own. */
    void inherit(Counter predecessor) {
        Demand inherited = predecessor.currentDemand();
        lock.lock();
        try {
            if (issued + window.issued() == 0) {
                demand = inherited;
            }
        } finally {
            lock.unlock();
        }
    }

    private Demand currentDemand() {
        lock.lock();
        try {
            return sampleDemand();
        } finally {
            lock.unlock();
        }
    }

    /** One attempt, on a background thread. If it throws, {@link Retry} runs it again. */
    private void fetch() {
        RangeRequest request = request();
        if (request == null) {
            return;
        }
        Range range;
        try {
            range = tally.timed(() -> source.reserve(request));
        } catch (RuntimeException failure) {
            if (failed(failure)) {
                throw failure;
            }
            return;
        }
        arrived(range);
    }

    private @Nullable RangeRequest request() {
        lock.lock();
        try {
            if (retired) {
                return null;
            }
            reserving = true;
            long held = stock.count() - window.issued();
            long awaited = Math.min(
                    askAtMost, waiters.stream().mapToLong(Waiter::count).sum());
            long wanted = Math.max(sizing.stepWithin(width), target() - held);
            askAtMost = Long.MAX_VALUE;
            long above = latest == null || latest.count() == 0 ? floor : Math.max(floor, latest.last());
            return new RangeRequest(awaited, wanted, held, above, sizing.max(), width);
        } finally {
            lock.unlock();
        }
    }

    private void arrived(Range range) {
        lock.lock();
        try {
            fetching = false;
            reserving = false;
            sealWindow();
            latest = range;
            stock.add(range);
            stock.discardUpTo(floor);
            if (retired) {
                giveBack();
                return;
            }
            waiters.removeIf(this::serve);
            if (range.count() == 0) {
                refuseWaitersBeyond(range.room(sizing.max()));
            }
            reopen();
        } finally {
            lock.unlock();
        }
    }

    /** The store has only {@code left} values: fails the calls that cannot fit, and asks again for the rest. */
    private void refuseWaitersBeyond(long left) {
        long available = stock.count() + left;
        for (var each = waiters.iterator(); each.hasNext(); ) {
            Waiter waiter = each.next();
            if (waiter.count() > available) {
                exhaust(waiter);
                each.remove();
            } else {
                available -= waiter.count();
            }
        }
        if (!waiters.isEmpty()) {
            askAtMost = left;
        }
    }

    /** Returns whether to try again. */
    private boolean failed(RuntimeException failure) {
        lock.lock();
        try {
            reserving = false;
            if (failure instanceof SequenceSuspendedException) {
                // Another node may have reserved the same values since the row was set back.
                sealWindow();
                stock.discardUpTo(Long.MAX_VALUE);
            }
            if (failure instanceof SequenceException refusal && SequenceException.isRefusal(refusal)) {
                waiters.forEach(waiter -> waiter.answer().completeExceptionally(refusal));
                waiters.clear();
            }
            return !retired;
        } finally {
            lock.unlock();
        }
    }

    /** Whether it has issued a value since this was last asked. */
    boolean wasUsed() {
        lock.lock();
        try {
            long before = issuedAtSweep;
            issuedAtSweep = issued + window.issued();
            return issuedAtSweep != before;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public Tally.Reading read() {
        lock.lock();
        try {
            long inWindow = window.issued();
            Range head = stock.head();
            long position = head != null ? head.drop(inWindow).after() : latest == null ? floor : latest.last();
            double used = Math.min(1, (double) Math.max(0, Math.max(position, floor)) / widthAskedFor);
            return new Tally.Reading(
                    key.name() + key.qualifier(),
                    issued + inWindow,
                    stock.count() - inWindow,
                    needed,
                    used,
                    fetch.failure(),
                    null);
        } finally {
            lock.unlock();
        }
    }

    private String describe() {
        return "the counter" + key.qualifier() + " holds " + read().held() + " values, and " + fetch.describe();
    }
}
