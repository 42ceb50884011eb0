package dev.numerator.store;

import java.util.OptionalLong;

/** Counters that move inside the caller's own transaction. It is called on the caller's thread. */
public interface GaplessStore {

    /** The series of a sequence declared as gapless. Called once for each, at start-up. */
    Series series(String name);

    /** Whether the counters of a {@link Series#place} are rows of the {@link RangeStore}'s own table. */
    boolean sharesTable(String place);

    /** The counters of one sequence, which all live in one database. */
    interface Series {

        /** A stable word without spaces for that database, or "" for the application's own. It is recorded. */
        String place();

        /** Throws a {@link dev.numerator.SequenceException} unless the caller is in a writable transaction there. */
        void checkCaller();

        /**
         * Moves the counter to {@code max(highWater, above) + count} in the caller's transaction, and raises the row's
         * version. It waits for the row no longer than {@code timeoutNanos}.
         *
         * @return the new high water mark; empty, with nothing changed, if that would pass {@code max}
         */
        OptionalLong take(CounterKey key, int count, long above, long max, long timeoutNanos);

        /** Raises the counter and its version: in the caller's transaction if there is one, or else in its own. */
        void advanceTo(CounterKey key, long value, long timeoutNanos);
    }
}
