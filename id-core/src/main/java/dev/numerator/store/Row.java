package dev.numerator.store;

import org.jspecify.annotations.Nullable;

/**
 * One row of the table: a counter, a snowflake worker, or a record such as a sequence's definitions.
 *
 * @param key the primary key
 * @param highWater the highest value, or a worker's highest timestamp, that may have been used
 * @param version rises with every write
 * @param suspendedThrough if set, the counter is refused until {@code highWater} is above it
 * @param expiresAt when a worker's lease ends, in epoch milliseconds by the database's clock. A counter keeps
 *     other data here, which may be negative.
 * @param details a record's text, or a worker's holder
 */
public record Row(
        CounterKey key,
        long highWater,
        long version,
        @Nullable Long suspendedThrough,
        long expiresAt,
        @Nullable String details) {

    /** The latest stored format that this release knows. The JDBC store refuses a row of a later one. */
    public static final int FORMAT_VERSION = 2;

    /** Stands for a row that is not in the table. Stored rows have a version of 1 or more. */
    public static Row absent(CounterKey key) {
        return new Row(key, -1, 0, null, 0, null);
    }

    /** False for {@link #absent}. */
    public boolean exists() {
        return version > 0;
    }

    /** The next version, with another high water mark. */
    public Row withHighWater(long value) {
        return new Row(key, value, version + 1, suspendedThrough, expiresAt, details);
    }

    /** The next version, with other details. */
    public Row withDetails(String text) {
        return new Row(key, highWater, version + 1, suspendedThrough, expiresAt, text);
    }
}
