package dev.numerator.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@link Row}s: the four operations that Numerator needs from a database. All rules about the rows are
 * Numerator's. To test an implementation, extend {@code RowStoreContract} from {@code id-test}.
 *
 * <p>An implementation is thread-safe, never joins a caller's transaction, and does not block for ever. Each read sees
 * every write that has returned, on any node, so it must not go to a replica.
 *
 * <p>Numerator tries a failed call again. If trying again cannot help, throw a {@code SequenceException}, which goes to
 * the caller at once. If another transaction holds a row for too long, throw a {@code SequenceLockException}.
 */
public interface RowStore {

    /**
     * One row for each key, in the order of the keys. A key that is not stored gives {@link Row#absent}. The rows are read at
     * one moment, or one after another in that order.
     */
    List<Row> read(List<CounterKey> keys);

    /**
     * Makes each change whose stored row still has the {@code version} and {@code highWater} of {@link RowChange#before}.
     * An insert is made if the key is not stored. Each change is atomic and succeeds or fails by itself. No key is
     * given twice.
     *
     * <p>Returns only when the changes are durable, and throws if their outcome is unknown.
     *
     * @return for each change, in order, whether it was made
     */
    List<Boolean> compareAndSet(List<RowChange> changes);

    /**
     * One page of rows. They may come in any order that is the same for every call.
     *
     * @param prefix the first parts of the keys to list: nothing, a name, or a name and a scope
     * @param after the last key of the previous page, or null for the first page
     * @param limit the size of a page. Only the last page has fewer rows.
     */
    List<Row> list(List<String> prefix, @Nullable CounterKey after, int limit);

    /** The database's own time, in epoch milliseconds. Leases expire by it. */
    long now();

    /**
     * {@link #read} and then {@link #compareAndSet}, in one call. Numerator reserves this way, for up to 1,000 counters at
     * once. Override it to need fewer round trips, or to pass over locked rows: here a store may leave any change unmade
     * that it would have to wait for. Numerator tries that change again later.
     *
     * @param keys the rows to read, which may be none
     * @param rule runs once, and calls no store. It is given the rows, and returns the changes, which may be none and may
     *     have other keys. If it throws, nothing is written.
     * @return for each change, in order, whether it was made
     */
    default List<Boolean> tryUpdate(List<CounterKey> keys, Function<List<Row>, List<RowChange>> rule) {
        List<RowChange> changes = rule.apply(keys.isEmpty() ? List.of() : read(keys));
        return changes.isEmpty() ? List.of() : compareAndSet(changes);
    }

    /**
     * Optional, for a database that can lock a row: locks it, and replaces it with the rule's result as durably as {@link
     * #compareAndSet} does. Numerator tries this after it has lost a race for a counter. Without it, many nodes that
     * reserve at the same moment each read and compare many times.
     *
     * @param rule calls no store, and returns its argument if nothing is to be written
     * @return the change that was made; empty, with nothing changed, if the store has no locks
     */
    default Optional<RowChange> updateLocked(CounterKey key, UnaryOperator<Row> rule) {
        return Optional.empty();
    }

    /** How an operator raises a counter by hand. The error for a suspended counter shows this text. */
    default String advanceStatement(CounterKey key, long value) {
        return "set the high water mark of " + key + " to " + value;
    }
}
