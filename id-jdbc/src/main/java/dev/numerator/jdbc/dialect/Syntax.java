package dev.numerator.jdbc.dialect;

/** The pieces of SQL that differ between databases, each with its standard form. {@link Dialect#sql} fills in each %s. */
public enum Syntax {
    /** The database's time in epoch milliseconds, whatever the session's zone. Every dialect must define it. */
    NOW(""),
    /** The end of a SELECT that locks its rows. It is given the seconds to wait, for a database that can say so here. */
    FOR_UPDATE(" FOR UPDATE"),
    /** The end of a SELECT that locks its rows and leaves out those that are locked. The standard form waits for them. */
    SKIP_LOCKED(" FOR UPDATE"),
    /** The end of a SELECT that gives no more rows than its last parameter says. */
    LIMIT(" FETCH FIRST ? ROWS ONLY"),
    /**
     * The part of a SELECT that looks up many keys in the primary key. It takes Numerator's table, keys such as {@code (?,
     * ?, ?), (?, ?, ?)}, and what follows the condition.
     */
    FROM_KEYS(" FROM %s WHERE (name, scope_key, period_key) IN (%s)%s"),
    /** The character around a quoted identifier. */
    QUOTE("\""),
    /** The schema in which this session finds the given table, whose name has no schema. */
    SCHEMA_OF("CURRENT_SCHEMA"),
    /** The statement that makes one transaction READ COMMITTED. Without it, JDBC sets the session's level. */
    READ_COMMITTED(""),
    /** The end of an INSERT into any table that keeps the transaction usable if the key exists. It may still throw. */
    ON_CONFLICT(""),

    // The ends of an INSERT of many rows into Numerator's table. Without them, rows are written one by one.

    /** Leaves existing rows unchanged, and returns the keys of the new ones. */
    RETURN_NEW_ROWS(""),
    /**
     * In place of {@link #RETURN_NEW_ROWS}: gives each existing row a {@code version} that no row has otherwise, and
     * restores it when repeated. A new row adds 1 to the update count, and an existing one 2.
     */
    MARK_EXISTING_ROWS(""),
    /**
     * Replaces each existing row whose {@code version} is one less than the given row's, apart from its {@code
     * format_version}. It takes the table. Only such a row adds {@link Dialect#countOfReplacedRow} to the update count.
     */
    REPLACE_PREVIOUS_VERSION(""),

    // The rest serves gapless series, which run in the application's transactions.

    /** Like {@link #ON_CONFLICT}, for Numerator's table. It leaves an existing row unchanged. */
    KEEP_EXISTING_ROW(""),
    /** Takes a table and all that follows SET. It should return the new {@code high_water}, which saves a query. */
    INCREMENT("UPDATE %s SET %s"),
    /** Wraps the new {@code high_water}, where {@link #INCREMENT} can return it only as a generated key. */
    AS_GENERATED_KEY("%s"),
    /** A SET clause that changes nothing, where such an UPDATE finds a row more quickly than a query. */
    FIND_BY_UPDATE(""),
    /**
     * Gets a lock that belongs to the session, and answers 1 if it did. Its parameters are a name and the seconds to wait.
     * It is needed where those who wait for a new row deadlock when that row is rolled back.
     */
    GET_LOCK(""),
    /** Releases the lock that its parameter names. */
    RELEASE_LOCK("");

    final String standard;

    Syntax(String standard) {
        this.standard = standard;
    }
}
