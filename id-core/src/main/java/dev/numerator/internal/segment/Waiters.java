package dev.numerator.internal.segment;

import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.internal.spi.Range;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * The calls that wait for one counter's next range, oldest first. The thread that fetched the range hands them their
 * values, so that later callers cannot take those first. Not thread-safe.
 */
final class Waiters {

    /** A call. An empty answer tells it that the counter was retired. */
    record Waiter(int count, long max, CompletableFuture<List<Range>> answer) {}

    private final String name;
    private final SegmentBuffer buffer;
    private final ArrayDeque<Waiter> queue = new ArrayDeque<>(1);

    /** Limits the next request after the store has said that it cannot serve all. */
    private long askAtMost = Long.MAX_VALUE;

    private volatile boolean empty = true;

    /** The calls that waited when the store was asked. Only they get its refusal: an advanceTo may have lifted it since. */
    private List<Waiter> asked = List.of();

    Waiters(String name, SegmentBuffer buffer) {
        this.name = name;
        this.buffer = buffer;
    }

    /** Unlike the other methods, any thread may call this one. */
    boolean isEmpty() {
        return empty;
    }

    void add(Waiter waiter) {
        queue.add(waiter);
        empty = false;
    }

    boolean withdraw(Waiter waiter) {
        return removeIf(waiter::equals);
    }

    /** How many values to ask the store for. Buffered values do not count, as other calls may take them first. */
    long nextRequest() {
        asked = List.copyOf(queue);
        long needed =
                Math.min(askAtMost, queue.stream().mapToLong(Waiter::count).sum());
        askAtMost = Long.MAX_VALUE;
        return needed;
    }

    void serveAll() {
        asked = List.of();
        removeIf(this::serve);
    }

    /** The store has only {@code left} values: fails the calls that cannot fit, and asks again for the rest. */
    void failBeyond(long left) {
        long available = buffer.count() + left;
        for (var each = queue.iterator(); each.hasNext(); ) {
            Waiter waiter = each.next();
            if (waiter.count > available) {
                failExhausted(waiter);
                each.remove();
            } else {
                available -= waiter.count;
            }
        }
        empty = queue.isEmpty();
        askAtMost = empty ? Long.MAX_VALUE : left;
    }

    void failAsked(SequenceException refusal) {
        asked.forEach(waiter -> waiter.answer.completeExceptionally(refusal));
        asked = List.of();
        removeIf(waiter -> waiter.answer.isDone());
    }

    void dismissAll() {
        queue.forEach(waiter -> waiter.answer.complete(List.of()));
        removeIf(waiter -> true);
    }

    private boolean removeIf(Predicate<Waiter> filter) {
        boolean removed = queue.removeIf(filter);
        empty = queue.isEmpty();
        return removed;
    }

    /** Gives the call its values, or fails it if the counter has passed its maximum. Returns false if it must wait. */
    boolean serve(Waiter waiter) {
        long usable = buffer.countUpTo(waiter.max);
        if (usable >= waiter.count) {
            return waiter.answer.complete(buffer.issue(waiter.count));
        }
        return usable < buffer.count() && failExhausted(waiter);
    }

    private boolean failExhausted(Waiter waiter) {
        return waiter.answer.completeExceptionally(SequenceExhaustedException.beyond(name, waiter.count, waiter.max));
    }
}
