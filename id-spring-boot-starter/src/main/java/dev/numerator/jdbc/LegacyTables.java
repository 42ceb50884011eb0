package dev.numerator.jdbc;

import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What another generator's tables say besides their counters. It is a bean only while {@code numerator.legacy.table} is
 * set. Reads go to the database each time, on Numerator's own pool, and throw if no database answers.
 */
public interface LegacyTables {

    /** Whether the table is tinyid's, beside which its tokens are kept. It does no I/O. */
    boolean hasTinyidTokens();

    /** The whole of {@code tiny_id_token}: each token, with the names that it may draw. Empty for other tables. */
    Map<String, Set<String>> tinyidTokens();

    /** The step column of the name's row; empty if there is no such row or column, or it is not 1 or more. */
    OptionalInt step(String name);
}
