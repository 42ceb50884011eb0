package dev.numerator.snowflake;

import dev.numerator.store.Lease;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** The time for which a node holds one worker: the last stamp that it issued, and the last tick that it may use. */
final class Term {

    /** Below every stamp. */
    static final long SEALED = Long.MIN_VALUE;

    /** The middle of an array, so that the stamp has a cache line to itself. */
    private static final int SLOT = 8;

    final int worker;
    final long firstStamp;
    volatile long bound;
    volatile @Nullable Lease lease;

    private final AtomicLongArray stamp = new AtomicLongArray(2 * SLOT);

    /** A term that issues only above {@code last}. */
    Term(@Nullable Lease lease, long last, long bound) {
        this.lease = lease;
        this.worker = lease == null ? 0 : lease.worker();
        this.firstStamp = last;
        this.bound = bound;
        stamp.set(SLOT, last);
    }

    long last() {
        return stamp.get(SLOT);
    }

    boolean advance(long from, long to) {
        return stamp.compareAndSet(SLOT, from, to);
    }

    /** Ends the term, and returns its last stamp. */
    long seal() {
        return stamp.getAndSet(SLOT, SEALED);
    }
}
