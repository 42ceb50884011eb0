package dev.numerator.jdbc.dialect;

import dev.numerator.SequenceConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * All that differs between the supported databases. To add one, write a subclass, name it in {@link #all}, and add its
 * {@link #schemaFile}.
 *
 * <p>The subclass's constructor says where its SQL differs from the standard {@link Syntax}, and which codes stand for each
 * {@link Failure}. The subclass must also tell its {@link #durability}. Any other method is overridden only where needed.
 */
public abstract class Dialect {

    /** Executes a statement. If {@code cancel} is true, it cancels the statement when the time is up. */
    public interface Attempt<T> {
        T run(String sql, boolean cancel) throws SQLException;
    }

    /** What a driver's exception can mean. */
    public enum Failure {
        /** Another transaction holds what this one needs. */
        LOCK,
        /** A lock, or another end of a gapless counter's wait: it was cancelled, or the row changed since the snapshot. */
        CONFLICT,
        /** A commit failed, because a cluster let another transaction win. */
        CONFLICT_AT_COMMIT,
        MISSING_TABLE,
        /** The server does not allow {@link Syntax#GET_LOCK}. */
        GET_LOCK_DENIED
    }

    /**
     * The SQL that sets the time limits on Numerator's own connections. Each part may be "". The server should end a wait for
     * a lock: a driver's query time-out would cancel it over a new connection, which hangs when the server does.
     *
     * @param transaction is sent with the first statement of each transaction, and includes {@link Syntax#READ_COMMITTED}
     * @param read is sent with each SELECT outside a transaction
     */
    public record SetUp(String session, String transaction, String read) {}

    /** The table's name in the DDL files. */
    public static final String DEFAULT_TABLE = "numerator_sequence";

    /** The property that an error names when the counters' database is unusable. */
    public static final String PROPERTY = "numerator.datasource";

    private final String name;
    private final String dataSourceClass;
    private final Map<Syntax, String> syntax = new EnumMap<>(Syntax.class);
    private final MultiValueMap<Failure, Object> codes = new LinkedMultiValueMap<>();

    Dialect(String name, String dataSourceClass) {
        this.name = name;
        this.dataSourceClass = dataSourceClass;
        recognise(Failure.LOCK, "40001");
        recognise(Failure.MISSING_TABLE, "42S02");
    }

    public static List<Dialect> all() {
        return List.of(new H2Dialect(), new MySqlDialect(), new MariaDbDialect(), new PostgreSqlDialect());
    }

    /** The dialect of a connection's database. Rejects an unknown database, and settings that counters cannot have. */
    public static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        for (Dialect dialect : all()) {
            if (dialect.serves(database)) {
                dialect.checkSettings(connection);
                return dialect;
            }
        }
        throw unusable(
                "the database is " + database.getDatabaseProductName() + ", which is not supported",
                "Set numerator.datasource.url to a database of one of these kinds: "
                        + all().stream().map(Dialect::name).collect(Collectors.joining(", ")));
    }

    /** The error for a database that cannot hold the counters. */
    public static SequenceConfigurationException unusable(String problem, String remedy) {
        return new SequenceConfigurationException(null, PROPERTY, null, problem, remedy);
    }

    public String name() {
        return name;
    }

    boolean serves(DatabaseMetaData database) throws SQLException {
        return name.equals(database.getDatabaseProductName());
    }

    // SQL and its failures

    final void define(Syntax piece, String template) {
        syntax.put(piece, template);
    }

    /** Whether this database has its own form of the piece. */
    public final boolean has(Syntax piece) {
        return syntax.containsKey(piece);
    }

    public final String sql(Syntax piece, Object... arguments) {
        String template = syntax.getOrDefault(piece, piece.standard);
        return arguments.length == 0 ? template : template.formatted(arguments);
    }

    /** What {@link Syntax#REPLACE_PREVIOUS_VERSION} adds to the update count for each row that it replaces. */
    public int countOfReplacedRow() {
        return 1;
    }

    public String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Each code is an SQL state, the database's own error number, or the simple name of an exception's class. */
    final void recognise(Failure kind, Object... more) {
        codes.addAll(kind, List.of(more));
    }

    public final boolean is(Failure kind, SQLException failure) {
        List<Object> known = codes.getOrDefault(kind, List.of());
        return known.contains(String.valueOf(failure.getSQLState()))
                || known.contains(failure.getErrorCode())
                || known.contains(failure.getClass().getSimpleName())
                || (kind == Failure.CONFLICT && is(Failure.LOCK, failure));
    }

    // The driver

    /** The name of the driver's own {@code DataSource} class, the one without a pool. */
    public String dataSourceClass() {
        return dataSourceClass;
    }

    /** Driver properties for Numerator's own logins, if the URL is one of this database. The user's properties win. */
    public Map<String, String> driverDefaults(String url) {
        return Map.of();
    }

    /** Whether the URL is one of this database, and its driver would log it, password and all. */
    public boolean logsUrl(String url) {
        return false;
    }

    /** Whether the database at this URL is dropped when its last connection closes. */
    public boolean endsWithLastConnection(String url) {
        return false;
    }

    /** Whether the driver asks the server each time that auto-commit is turned on or off. */
    public boolean sendsAutoCommit() {
        return false;
    }

    /** Throws if the driver or the database has a setting under which counters cannot be right. */
    void checkSettings(Connection connection) throws SQLException {}

    // Waits and commits

    public SetUp setUp(Timeouts limits) {
        return new SetUp("", sql(Syntax.READ_COMMITTED), "");
    }

    /** Runs a gapless statement that may wait for a lock, and leaves the settings of the caller's session as they were. */
    public <T> T limitWait(Connection connection, String sql, LongSupplier millisLeft, Attempt<T> attempt)
            throws SQLException {
        return attempt.run(sql, true);
    }

    /** Reads the settings that decide whether a commit survives a power loss. */
    public abstract Durability durability(JdbcTemplate jdbc);

    /** The statement without which a commit would not even survive the end of the process, or null if there is none. */
    public @Nullable String checkpoint(JdbcTemplate jdbc) {
        return null;
    }

    // The table

    /** Where the DDL is on the class path. */
    public String schemaFile() {
        return "dev/numerator/jdbc/schema-" + name.toLowerCase(Locale.ROOT) + ".sql";
    }

    public String createTable(String table) {
        try {
            return new ClassPathResource(schemaFile(), Dialect.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8)
                    .replace(DEFAULT_TABLE, table)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The primary key of the table that a query has read, as {@link DatabaseMetaData#getPrimaryKeys} gives it. */
    public ResultSet primaryKey(Connection connection, String table, ResultSetMetaData query) throws SQLException {
        return connection
                .getMetaData()
                .getPrimaryKeys(query.getCatalogName(1), query.getSchemaName(1), query.getTableName(1));
    }

    /** The reasons why the table's storage cannot be trusted with counters. */
    public List<String> storageFaults(JdbcTemplate jdbc, String table) {
        return List.of();
    }

    /** Throws if the connection cannot carry all of Unicode, which would make a good table look as if it merged keys. */
    public void checkCharacterSet(JdbcTemplate jdbc) {}

    /** Throws if the server would reject every write of a READ COMMITTED transaction. It is called in such a one. */
    public void checkWrites(JdbcTemplate jdbc, String table) {}
}
