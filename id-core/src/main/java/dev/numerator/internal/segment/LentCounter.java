package dev.numerator.internal.segment;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.internal.schedule.Deadline;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.schedule.Retry;
import dev.numerator.internal.schedule.StoreScheduler;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.store.CounterKey;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One counter, as an id server reserves from it for its clients, ours and tinyid's. It has a source of its own, because the
 * node's {@link Counter} gives unused values back, and would give back a client's range too.
 *
 * <p>No call can exhaust it: a range is at most 1% of what remains, or one value, and a jump leaves a tenth.
 */
public final class LentCounter {

    /** The lowest and highest value to hand out. If {@code narrowed}, the client believes in a higher {@code max}. */
    public record Bounds(long start, long max, boolean narrowed) {}

    /** A client asked to pass over more than 90% of the counter. The message may be shown to it. */
    public static final class TooFarException extends SequenceException {

        private static final long serialVersionUID = 1L;

        private TooFarException(String name, String what, long value, long limit) {
            super(
                    name,
                    what + ": " + value + " would pass over more than 90% of what the counter has left; a client may go"
                            + " up to " + limit + ". Declare the start or advance the counter on the server.");
        }
    }

    private final CounterKey key;
    private final RangeSource source;
    private final Bounds bounds;
    private final StoreScheduler scheduler;
    private final LoanQueue queue;

    /** The latest look-up of a segment's size. While it runs, later callers share it, so it holds one thread at most. */
    private CompletableFuture<Long> size = completedFuture(0L);

    private @Nullable Retry sizing;

    LentCounter(CounterKey key, RangeSource source, Bounds bounds, NodeContext node, Runnable suspendOwnCounter) {
        this.key = key;
        this.source = source;
        this.bounds = bounds;
        this.scheduler = node.scheduler();
        this.queue = new LoanQueue(key, source, node, suspendOwnCounter);
    }

    public long max() {
        return bounds.max();
    }

    /** See {@link RangeSource#width}. */
    public long width() {
        return source.width();
    }

    /**
     * Starts a reservation for a client that retries by itself. A batch above the 1% takes several calls.
     *
     * @param seen the highest value that the client has been handed, or -1
     * @param learnsWidth whether the client will keep to {@link #width}
     */
    public Loan reserve(RangeRequest asked, long seen, boolean learnsWidth, Loan.Retries retries) {
        Loan loan = newLoan(retries);
        return loan.follow(grant(loan, asked, seen).thenCompose(range -> {
            // A client that cannot learn of another node's narrow width would ask again at once, for ever.
            boolean wouldSpin = !learnsWidth
                    && range.count() == 0
                    && asked.needed() == 0
                    && RangeRequest.mayHold(range, asked.width()) > asked.held();
            return wouldSpin ? take(loan, asked, 1, 0, floor(asked, seen)) : completedFuture(range);
        }));
    }

    /** Reserves values above 0 for a client that never retries. The scheduler retries until the timeout. */
    public Range reserveWithRetries(long size) {
        return reserveWithRetries(completedFuture(size));
    }

    /** The same, for a size that takes I/O to find. */
    public Range reserveWithRetries(LongSupplier size) {
        return reserveWithRetries(lookUp(size));
    }

    private Range reserveWithRetries(CompletableFuture<Long> size) {
        Loan loan = newLoan(Loan.Retries.ALL);
        return await(
                loan, size.thenCompose(wanted -> grant(loan, new RangeRequest(1, wanted, 0, 0, max(), max()), -1)));
    }

    private synchronized CompletableFuture<Long> lookUp(LongSupplier supplier) {
        if (size.isDone()) {
            CompletableFuture<Long> answer = new CompletableFuture<>();
            size = answer;
            sizing = new Retry(scheduler, key.name(), () -> {
                try {
                    answer.complete(supplier.getAsLong());
                } catch (SequenceException e) {
                    if (!SequenceException.isRefusal(e)) {
                        throw e;
                    }
                    answer.completeExceptionally(e);
                }
            });
            sizing.start();
        }
        Objects.requireNonNull(sizing).expedite();
        return size;
    }

    public void advanceTo(long value) {
        Deadline deadline = scheduler.deadline();
        long limit = jumpLimit(positionEvenIfSuspended());
        if (value > limit) {
            throw new TooFarException(key.name(), "advanceTo", value, limit);
        }
        scheduler.call(key.name(), deadline, () -> source.advanceTo(value));
        queue.advanced();
    }

    /** A usual call is one step. The row is read first only if the client's claims must be checked against it. */
    private CompletableFuture<Range> grant(Loan loan, RangeRequest asked, long seen) {
        long floor = floor(asked, seen);
        long missing = asked.needed() == 0 ? 0 : Math.max(1, asked.needed() - asked.held());
        boolean jumps = asked.above() > Math.max(queue.written(), Math.max(0, bounds.start() - 1));
        // Of several missing values, the client gets up to 1% of what is left below max, whatever the width is.
        long held = missing > 1 ? 0 : asked.held();
        if (!jumps && seen <= queue.written() && (missing <= 1 || max() == Long.MAX_VALUE)) {
            return take(loan, asked, missing, held, floor);
        }
        return position(loan, -1).thenCompose(here -> {
            // A database that owns all values cannot be behind a client. The client may be wrong, so only it stops.
            if (here.stride() == 1 && here.after() < seen) {
                throw new SequenceSuspendedException(
                        key.name(), seen, "the counter stands below a client's last range.");
            }
            long limit = jumpLimit(here.after());
            if (asked.above() > Math.max(seen, limit)) {
                throw new TooFarException(key.name(), "above (the sequence's start)", asked.above(), limit);
            }
            if (seen > limit) {
                // This database lags far behind the one that the client drew from, and catches up call by call.
                return queue.reserve(loan, new RangeRequest(1, 1, 0, limit - here.stride(), max(), max()))
                        .thenApply(passed -> passed.drop(passed.count()));
            }
            return (floor > here.after() ? position(loan, floor) : completedFuture(here)).thenCompose(from -> {
                long atOnce = Math.min(missing, Math.max(1, RangeRequest.mayHold(from, max())));
                return missing > from.room(max())
                        ? completedFuture(exhausted(from, missing))
                        : take(loan, asked, atOnce, held, floor);
            });
        });
    }

    /** Reserves at least {@code least} values, and as many more as the client wants and may hold. */
    private CompletableFuture<Range> take(Loan loan, RangeRequest asked, long least, long clientHolds, long floor) {
        // A client that believes in a greater max would answer an empty range by asking again at once.
        long needed = Math.max(least, bounds.narrowed() ? 1 : 0);
        // The needed values count as held, and so towards the 1%.
        long held = Math.max(needed, bounds.narrowed() ? 0 : clientHolds);
        long wanted = Math.max(least, asked.wanted());
        return queue.reserve(loan, new RangeRequest(needed, wanted, held, floor, max(), Math.min(asked.width(), max())))
                .thenApply(range -> range.count() > 0 ? range : exhausted(range, needed));
    }

    private long floor(RangeRequest asked, long seen) {
        return Math.max(Math.max(asked.above(), seen), bounds.start() - 1);
    }

    /** A client that knows the width sees from an empty range that too little is left. Any other must be told. */
    private Range exhausted(Range empty, long count) {
        if (bounds.narrowed()) {
            throw SequenceExhaustedException.beyond(key.name(), count, max());
        }
        return empty;
    }

    private long jumpLimit(long position) {
        long from = Math.max(0, Math.max(position, bounds.start() - 1));
        return Math.max(from, max() - (max() - from) / 10);
    }

    private long positionEvenIfSuspended() {
        Loan loan = newLoan(Loan.Retries.WHILE_BUSY);
        try {
            return await(loan, position(loan, -1)).after();
        } catch (SequenceSuspendedException e) {
            return e.getHighestReserved();
        }
    }

    /** Where the counter stands, as an empty range. It writes nothing. */
    private CompletableFuture<Range> position(Loan loan, long floor) {
        return queue.reserve(loan, new RangeRequest(0, 0, 0, floor, max(), max()));
    }

    private Loan newLoan(Loan.Retries retries) {
        return new Loan(key.name(), retries, scheduler.timeoutNanos());
    }

    private static Range await(Loan loan, CompletableFuture<Range> steps) {
        Loan.await(List.of(loan.follow(steps)), Loan.UNTIL_TIMEOUT);
        return loan.range();
    }
}
