package dev.numerator.jdbc.dialect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** H2, in memory, on a file or as a server. */
final class H2Dialect extends Dialect {

    /** Without SYNC the commit would reach only the operating system's cache. */
    private static final String CHECKPOINT = "CHECKPOINT SYNC";

    /** How a gapless statement locks its row, before {@link #limitWait} puts in the real time. */
    private static final String WAIT = " FOR UPDATE WAIT 1";

    private static final int LOCK_TIMEOUT = 50200;
    private static final int CONCURRENT_UPDATE = 90131;
    private static final int DEADLOCK = 40001;
    private static final long SHORT_WAIT_MILLIS = 250;

    H2Dialect() {
        super("H2", "org.h2.jdbcx.JdbcDataSource");
        define(Syntax.NOW, "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)");
        define(Syntax.FOR_UPDATE, " FOR UPDATE WAIT %s");
        define(Syntax.SKIP_LOCKED, " FOR UPDATE SKIP LOCKED");
        // With an IN list, H2 2.2 reads all rows of each name.
        define(
                Syntax.FROM_KEYS,
                " FROM (VALUES %2$s) k (n, s, p), %1$s WHERE name = k.n AND scope_key = k.s AND period_key = k.p%3$s");
        // An UPDATE cannot say how long to wait, so it locks its row through a query.
        define(
                Syntax.INCREMENT,
                "SELECT high_water FROM FINAL TABLE (UPDATE %1$s t SET %2$s AND EXISTS (SELECT 1 FROM %1$s"
                        + " WHERE name = t.name AND scope_key = t.scope_key AND period_key = t.period_key" + WAIT
                        + "))");
        recognise(Failure.LOCK, LOCK_TIMEOUT, CONCURRENT_UPDATE);
        // The states for a name that differs only in case, and for an empty database.
        recognise(Failure.MISSING_TABLE, "42S03", "42S04");
    }

    @Override
    public boolean endsWithLastConnection(String url) {
        return url.startsWith("jdbc:h2:mem:");
    }

    @Override
    void checkSettings(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet empty = statement.executeQuery("SELECT ''")) {
            if (empty.next() && empty.getString(1) == null) {
                throw unusable(
                        "H2 has MODE=Oracle, which takes the empty parts of a counter's key for NULL",
                        "Use another MODE, or set numerator.datasource.url to another database");
            }
        }
    }

    /** H2 does not count the wait for a lock towards a query's time-out, so each has a limit. */
    @Override
    public SetUp setUp(Timeouts limits) {
        String session = "SET LOCK_TIMEOUT " + limits.millis() + "; SET QUERY_TIMEOUT " + limits.statementMillis();
        return new SetUp(session, "", "");
    }

    /** With WRITE_DELAY=0 a commit reaches the operating system, but only a checkpoint syncs the file. */
    @Override
    public Durability durability(JdbcTemplate jdbc) {
        String checkpoint = checkpoint(jdbc);
        return checkpoint == null && hasFile(jdbc)
                ? Durability.atRisk("a file that this account cannot sync", "Use an account with admin rights")
                : new Durability(checkpoint, null);
    }

    /** H2 writes a commit to its file some time later. After a crash in between, numbers would come again. */
    @Override
    public @Nullable String checkpoint(JdbcTemplate jdbc) {
        if (!hasFile(jdbc)) {
            return null;
        }
        try {
            jdbc.execute(CHECKPOINT);
            return CHECKPOINT;
        } catch (DataAccessException e) {
            // H2 lists both the delay in force and one that was stored earlier, which need not be in force.
            List<String> delays = jdbc.queryForList(
                    "SELECT DISTINCT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'",
                    String.class);
            if (delays.equals(List.of("0"))) {
                return null;
            }
            throw unusable(
                    "H2 delays its writes and this account cannot run CHECKPOINT, so numbers would repeat after a crash: "
                            + Failures.describe(e),
                    "Use an account with admin rights, or have one open the database with ;WRITE_DELAY=0 in its URL");
        }
    }

    private static boolean hasFile(JdbcTemplate jdbc) {
        return jdbc.queryForObject("SELECT DATABASE_PATH()", String.class) != null;
    }

    /**
     * H2 cannot cancel a wait. It looks for a deadlock only as a wait begins, and misses one whose waits begin together. It
     * also times each holder of the row afresh. So the statement is repeated, with short waits.
     */
    @Override
    public <T> T limitWait(Connection connection, String sql, LongSupplier millisLeft, Attempt<T> attempt)
            throws SQLException {
        while (true) {
            long millis = Math.min(millisLeft.getAsLong(), SHORT_WAIT_MILLIS);
            try {
                return sql.contains(WAIT)
                        ? attempt.run(sql.replace(WAIT, sql(Syntax.FOR_UPDATE, millis / 1_000.0)), false)
                        : withLockTimeout(connection, sql, millis, attempt);
            } catch (SQLException e) {
                if (e.getErrorCode() == DEADLOCK) {
                    // H2 has begun a rollback, but finishes it only for an update. One more statement would keep the
                    // locks for good.
                    connection.rollback();
                }
                if (e.getErrorCode() != LOCK_TIMEOUT || millis < SHORT_WAIT_MILLIS) {
                    throw e;
                }
            }
        }
    }

    /** An INSERT waits for as long as the session says. Setting that commits nothing. */
    private static <T> T withLockTimeout(Connection connection, String sql, long millis, Attempt<T> attempt)
            throws SQLException {
        try (Statement session = connection.createStatement()) {
            ResultSet usual = session.executeQuery("SELECT LOCK_TIMEOUT()");
            usual.next();
            String restore = "SET LOCK_TIMEOUT " + usual.getLong(1);
            session.execute("SET LOCK_TIMEOUT " + millis);
            try {
                return attempt.run(sql, false);
            } finally {
                session.execute(restore);
            }
        }
    }
}
