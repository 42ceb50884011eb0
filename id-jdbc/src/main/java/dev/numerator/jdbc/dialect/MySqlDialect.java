package dev.numerator.jdbc.dialect;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** MySQL with InnoDB, through its own driver or MariaDB's. */
class MySqlDialect extends Dialect {

    private static final int CANNOT_LOG_STATEMENT = 1665;
    private static final int DEADLOCK = 1213;

    /** MariaDB's driver reports a URL that it builds from all settings in force, however they were given. */
    private static final Pattern REPLAY = Pattern.compile("^jdbc:mariadb:.*[?&]transactionReplay=true");

    /** Syncs InnoDB's redo log, and reaches no replica. It needs the RELOAD privilege. */
    private static final String FLUSH = "FLUSH NO_WRITE_TO_BINLOG ENGINE LOGS";

    private static final String REDO = "innodb_flush_log_at_trx_commit";

    MySqlDialect() {
        this("MySQL", "com.mysql.cj.jdbc.MysqlDataSource");
    }

    MySqlDialect(String name, String dataSourceClass) {
        super(name, dataSourceClass);
        define(Syntax.NOW, "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000");
        define(Syntax.LIMIT, " LIMIT ?");
        define(Syntax.QUOTE, "`");
        define(Syntax.SCHEMA_OF, "DATABASE()");
        define(Syntax.SKIP_LOCKED, " FOR UPDATE SKIP LOCKED");
        // For a large share of the table the server prefers a scan, which would briefly lock the rows of other rounds.
        define(Syntax.FROM_KEYS, " FROM %s FORCE INDEX (PRIMARY) WHERE (name, scope_key, period_key) IN (%s)%s");
        // This takes the exclusive lock at once, where a failed INSERT takes a shared one and the losers deadlock.
        // It has to change something: drivers count an unchanged row as 1, like a new one, and a changed row as 2.
        define(Syntax.MARK_EXISTING_ROWS, " ON DUPLICATE KEY UPDATE version = version ^ " + (1L << 62));
        // Each assignment sees those before it, so the version comes last.
        define(
                Syntax.REPLACE_PREVIOUS_VERSION,
                Stream.of("high_water", "suspended_through", "expires_at", "details", "version")
                        .map("%1$s = IF(version + 1 = VALUES(version), VALUES(%1$s), %1$s)"::formatted)
                        .collect(Collectors.joining(", ", " ON DUPLICATE KEY UPDATE ", "")));
        define(Syntax.KEEP_EXISTING_ROW, " ON DUPLICATE KEY UPDATE version = version");
        define(Syntax.AS_GENERATED_KEY, "LAST_INSERT_ID(%s)");
        // The drivers count the rows that an UPDATE finds, and it has no result set to send and read.
        define(Syntax.FIND_BY_UPDATE, " SET version = version");
        // Druid's firewall knows no DO statement.
        define(Syntax.GET_LOCK, "SELECT GET_LOCK(?, ?)");
        define(Syntax.RELEASE_LOCK, "SELECT RELEASE_LOCK(?)");

        // A lock's time-out. Spring knows it only from MySQL's driver, which gives it another SQL state than MariaDB's.
        recognise(Failure.LOCK, 1205);
        // Also: the row changed since the snapshot, the statement was cancelled, and named locks deadlocked.
        // Connector/J reports its own cancellation with no code.
        recognise(Failure.CONFLICT, DEADLOCK, 1020, 1317, 3058, "MySQLStatementCancelledException");
        // Galera certifies a transaction at its commit, and reports the loser's rollback as a deadlock.
        recognise(Failure.CONFLICT_AT_COMMIT, DEADLOCK);
        // From Percona XtraDB Cluster, and from MariaDB with Galera.
        recognise(Failure.GET_LOCK_DENIED, 1105, 1235);
    }

    /** Each of the two drivers also serves the other's server, so the server's version decides. */
    @Override
    boolean serves(DatabaseMetaData database) throws SQLException {
        return Set.of("MySQL", "MariaDB").contains(database.getDatabaseProductName())
                && name().equals(database.getDatabaseProductVersion().contains("MariaDB") ? "MariaDB" : "MySQL");
    }

    /** Without a socketTimeout, MySQL's driver waits for a frozen server's greeting for ever. MariaDB's has a limit. */
    @Override
    public Map<String, String> driverDefaults(String url) {
        return url.contains(":mysql:") ? Map.of("socketTimeout", String.valueOf(Timeouts.START_UP.millis())) : Map.of();
    }

    @Override
    public int countOfReplacedRow() {
        return 2;
    }

    @Override
    public boolean sendsAutoCommit() {
        return true;
    }

    @Override
    void checkSettings(Connection connection) throws SQLException {
        if (REPLAY.matcher(String.valueOf(connection.getMetaData().getURL())).find()) {
            throw unusable(
                    "the driver has transactionReplay on, and repeats a transaction without checking that it gets the"
                            + " same numbers, so they could be issued twice",
                    "Remove transactionReplay, or set numerator.datasource.url to a URL without it");
        }
    }

    @Override
    public SetUp setUp(Timeouts limits) {
        // Turning auto-commit on ends a transaction that the init SQL began unknown to the driver.
        String session = "SET SESSION autocommit = 1, innodb_lock_wait_timeout = " + limits.seconds()
                + ", lock_wait_timeout = " + limits.seconds() + ", " + idleLimit(limits);
        return new SetUp(session, "", "");
    }

    /** The setting that ends an abandoned transaction. MySQL's only one also ends idle connections, so it is longer. */
    String idleLimit(Timeouts limits) {
        return "wait_timeout = " + 3 * limits.abandonedSeconds();
    }

    /** With the binary log on, InnoDB does not sync a commit: it recovers the commit from that log, if it is there. */
    @Override
    public Durability durability(JdbcTemplate jdbc) {
        long[] settings = jdbc.query("SELECT @@" + REDO + ", IF(@@log_bin, @@sync_binlog, 1)", (row, index) ->
                        new long[] {row.getLong(1), row.getLong(2)})
                .get(0);
        long redo = settings[0];
        long binlog = settings[1];
        // Only MariaDB has the value 3, which syncs each commit in InnoDB, whatever becomes of the binary log.
        if (redo == 3 || (redo == 1 && binlog == 1)) {
            return Durability.SAFE;
        }
        String setting = redo == 1 ? "log_bin on and sync_binlog = " + binlog : REDO + " = " + redo;
        String remedy = "Set " + (redo == 1 ? "sync_binlog" : REDO) + " = 1";
        if (redo != 1 && !flushesLazyRedoLog()) {
            return Durability.atRisk(setting, remedy);
        }
        try {
            jdbc.execute(FLUSH);
            return new Durability(FLUSH, null);
        } catch (DataAccessException e) {
            return Durability.atRisk(
                    setting, remedy + ", or grant RELOAD to Numerator's account so that it can flush the log");
        }
    }

    /** Whether FLUSH syncs the redo log of a server that is set not to sync it at each commit. */
    boolean flushesLazyRedoLog() {
        return true;
    }

    /** What a backslash means depends on the session's {@code sql_mode}, so none is written. */
    @Override
    public String literal(String text) {
        return text.contains("\\")
                ? "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'"
                : super.literal(text);
    }

    /** Only InnoDB locks rows and rolls back. */
    @Override
    public List<String> storageFaults(JdbcTemplate jdbc, String table) {
        int dot = table.indexOf('.');
        return jdbc.query(
                "SELECT engine FROM information_schema.tables WHERE table_schema = "
                        + (dot < 0 ? "DATABASE()" : literal(table.substring(0, dot)))
                        + " AND table_name = ? AND engine <> 'InnoDB'",
                (row, index) -> "its engine is " + row.getString(1) + ", not InnoDB",
                table.substring(dot + 1));
    }

    @Override
    public void checkCharacterSet(JdbcTemplate jdbc) {
        for (String variable : List.of("character_set_client", "character_set_connection")) {
            String characterSet = jdbc.queryForObject("SELECT @@" + variable, String.class);
            if (!"utf8mb4".equals(characterSet)) {
                throw unusable(
                        "the connection's character set is " + characterSet
                                + ", not utf8mb4, so it cannot keep all keys apart",
                        "Write SET NAMES utf8mb4 in the pool's init SQL, and no characterEncoding but UTF-8 in the URL");
            }
        }
    }

    /**
     * InnoDB rejects each such write that the binary log would record as a statement. The log may be off, or leave this
     * database out, so the check tries a write that changes no row.
     */
    @Override
    public void checkWrites(JdbcTemplate jdbc, String table) {
        try {
            if ("STATEMENT".equals(jdbc.queryForObject("SELECT @@binlog_format", String.class))) {
                jdbc.update("UPDATE " + table + " SET version = version WHERE name = '#'");
            }
        } catch (DataAccessException e) {
            // Any other failure, such as that of a read-only server, may pass. A reservation reports it if it lasts.
            if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == CANNOT_LOG_STATEMENT) {
                throw unusable(
                        "the database has binlog_format = STATEMENT, which cannot log Numerator's READ COMMITTED"
                                + " transactions",
                        "Set the server's binlog_format to ROW or MIXED");
            }
        }
    }
}
