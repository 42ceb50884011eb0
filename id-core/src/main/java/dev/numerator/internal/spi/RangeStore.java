package dev.numerator.internal.spi;

import dev.numerator.store.CounterKey;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * Where ranges come from. Apart from {@link #open} and {@link #verify}, it is called only on Numerator's own threads.
 *
 * <p>A {@link dev.numerator.SequenceException} is a definite no, which callers get at once. A {@link
 * dev.numerator.SequenceUnavailableException} and all other exceptions are retried.
 */
public interface RangeStore {

    /** The most calls that a node makes at once, and so the most connections that a store needs. */
    int CONCURRENCY = 5;

    /** The most operations in one round. */
    int ROUND_SIZE = 1_000;

    /**
     * Compares the definitions with all that were recorded before, and records nothing. The first call comes at start-up,
     * before any other I/O, and is where a store connects and prepares itself. An id server calls it again for its clients.
     */
    void verify(Collection<? extends Definition> definitions);

    /** Compares and records a definition whose numbers come from elsewhere, before the first of them is issued. */
    void record(Definition definition);

    /**
     * Records that a gapless counter lives in the table with this id, in all its periods, and records the
     * definition too. A store that keeps no such record leaves it to the application to use one table.
     *
     * @throws dev.numerator.SequenceException if another table owns the counter
     */
    default void claim(CounterKey key, Definition definition, long tableId) {
        record(definition);
    }

    /** Where snowflake sequences lease their workers. */
    WorkerStore workers();

    /** This node's access to one counter. It does no I/O. */
    RangeSource open(CounterKey key, Definition definition);

    /**
     * Runs one round: at most {@link #ROUND_SIZE} operations on sources of this store, in a few calls to the database or
     * server. It does not wait for a locked row. If it throws, the outcome of every operation is unknown.
     *
     * @return each operation's outcome, in order
     */
    default List<Outcome> run(List<Operation> operations) {
        return Collections.nCopies(operations.size(), Outcome.Plain.ALONE);
    }
}
