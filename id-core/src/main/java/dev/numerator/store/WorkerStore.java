package dev.numerator.store;

import java.util.Optional;

/** Leases snowflake workers. Each method returns only when its change is durable. Failures are as in {@link RangeStore}. */
public interface WorkerStore {

    /**
     * Leases a free worker, and records the definition with it.
     *
     * @throws dev.numerator.SequenceExhaustedException if there is none
     */
    Lease lease(Definition definition, LeaseRequest request);

    /** Extends the lease to {@code now + millis}; empty if the worker has gone to another node. */
    Optional<Lease> renew(Lease lease, long now, long millis);

    /** Frees the worker. The holder has stopped issuing, and used no timestamp above {@code lastUsed}. */
    void release(Lease lease, long lastUsed);
}
