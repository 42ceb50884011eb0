package dev.numerator.jdbc.dialect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * PostgreSQL. Nothing is set for the session, only for a transaction, because a pooler such as PgBouncer passes the
 * session on to its other clients.
 */
final class PostgreSqlDialect extends Dialect {

    PostgreSqlDialect() {
        super("PostgreSQL", "org.postgresql.ds.PGSimpleDataSource");
        define(Syntax.NOW, "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)");
        define(Syntax.SKIP_LOCKED, " FOR UPDATE SKIP LOCKED");
        // A thousand keys in an IN list are slow to plan, and a join may scan the table. OFFSET keeps this from
        // becoming one.
        define(
                Syntax.FROM_KEYS,
                " FROM (VALUES %2$s) k (n, s, p), LATERAL (SELECT * FROM %1$s"
                        + " WHERE name = k.n AND scope_key = k.s AND period_key = k.p%3$s OFFSET 0) t");
        // The table may be in any schema of the search path.
        define(
                Syntax.SCHEMA_OF,
                "(SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE c.oid = to_regclass('%s'))");
        define(Syntax.READ_COMMITTED, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        define(Syntax.ON_CONFLICT, " ON CONFLICT DO NOTHING");
        define(Syntax.RETURN_NEW_ROWS, " ON CONFLICT DO NOTHING RETURNING name, scope_key, period_key");
        define(
                Syntax.REPLACE_PREVIOUS_VERSION,
                " ON CONFLICT (name, scope_key, period_key) DO UPDATE SET high_water = excluded.high_water,"
                        + " version = excluded.version, suspended_through = excluded.suspended_through,"
                        + " expires_at = excluded.expires_at, details = excluded.details"
                        + " WHERE %s.version + 1 = excluded.version");
        define(Syntax.KEEP_EXISTING_ROW, " ON CONFLICT DO NOTHING");
        define(Syntax.INCREMENT, "UPDATE %s SET %s RETURNING high_water");

        // A lock's time-out, and a deadlock.
        recognise(Failure.LOCK, "55P03", "40P01");
        // A cancelled statement.
        recognise(Failure.CONFLICT, "57014");
        recognise(Failure.MISSING_TABLE, "42P01");
    }

    /**
     * Without a socketTimeout, the driver waits for a frozen server's greeting for ever. Without prepareThreshold=0, it
     * leaves named statements in the session.
     */
    @Override
    public Map<String, String> driverDefaults(String url) {
        // The AWS wrapper takes milliseconds, and passes them on as seconds.
        int limit = url.contains(":aws-wrapper:") ? Timeouts.START_UP.millis() : Timeouts.START_UP.seconds();
        return url.contains(":postgresql:")
                ? Map.of("socketTimeout", String.valueOf(limit), "prepareThreshold", "0")
                : Map.of();
    }

    /** Testcontainers' driver needs the password in the URL: it creates its database with it. */
    @Override
    public boolean logsUrl(String url) {
        return url.contains(":postgresql:") && !url.startsWith("jdbc:tc:");
    }

    @Override
    public SetUp setUp(Timeouts limits) {
        // A SELECT waits for no row, but it does wait for a locked table. It shares one implicit transaction with this.
        String read = "SELECT set_config('lock_timeout', '" + limits.millis() + "', true)";
        // This also rules out an asynchronous commit, which a crash could undo after its range had been used.
        String transaction = sql(Syntax.READ_COMMITTED) + "; " + read
                + ", set_config('statement_timeout', '" + limits.statementMillis() + "', true)"
                + ", set_config('idle_in_transaction_session_timeout', '" + limits.abandonedSeconds() + "s', true)"
                + ", CASE current_setting('synchronous_commit') WHEN 'off'"
                + " THEN set_config('synchronous_commit', 'on', true) END";
        return new SetUp("", transaction, read);
    }

    @Override
    public Durability durability(JdbcTemplate jdbc) {
        return "off".equals(jdbc.queryForObject("SHOW fsync", String.class))
                ? Durability.atRisk("fsync = off", "Set fsync = on")
                : Durability.SAFE;
    }

    /** The driver names neither the catalog nor the schema in which a query found its table. */
    @Override
    public ResultSet primaryKey(Connection connection, String table, ResultSetMetaData query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet schema = statement.executeQuery("SELECT " + sql(Syntax.SCHEMA_OF, table))) {
            schema.next();
            return connection
                    .getMetaData()
                    .getPrimaryKeys(connection.getCatalog(), schema.getString(1), query.getTableName(1));
        }
    }

    @Override
    public List<String> storageFaults(JdbcTemplate jdbc, String table) {
        return jdbc.query(
                "SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND relpersistence <> 'p'",
                (row, index) -> "it is unlogged or temporary, so a crash would empty it",
                table);
    }
}
