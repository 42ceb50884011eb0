package dev.numerator.store;

import java.util.Collection;

/**
 * Where ranges come from. Apart from {@link #open} and {@link #verify}, it is called only on Numerator's own threads.
 *
 * <p>A {@link dev.numerator.SequenceException} is a refusal, which callers get at once. {@link
 * dev.numerator.SequenceUnavailableException} and all other exceptions are failures, which are retried.
 */
public interface RangeStore {

    /** The most calls that a node makes at once, and so the most connections that a store needs. */
    int CONCURRENCY = 5;

    /** Compares the definitions with all that were recorded before, and records nothing. Called once, at start-up. */
    void verify(Collection<? extends Definition> definitions);

    /** Compares and records a definition whose numbers come from elsewhere, before the first of them is issued. */
    void record(Definition definition);

    /** Where snowflake sequences lease their workers. */
    WorkerStore workers();

    /** This node's access to one counter. It does no I/O. */
    RangeSource open(CounterKey key, Definition definition);
}
