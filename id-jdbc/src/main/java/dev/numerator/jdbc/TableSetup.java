package dev.numerator.jdbc;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.jdbc.dialect.Dialect;
import dev.numerator.jdbc.dialect.Failures;
import dev.numerator.store.CounterKey;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Creates the table if it is missing, and rejects one that differs from what counters rely on. It alters no table. */
public record TableSetup(OwnTransaction transaction, JdbcTemplate jdbc, Dialect dialect, String table) {

    private static final String PROPERTY = "numerator.table";
    private static final Pattern NAME = Pattern.compile("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,62}");
    private static final int ATTEMPTS = 3;
    private static final long PAUSE_NANOS = 100_000_000;

    private static final int SHORTEST_DETAILS = 16_000;
    private static final Set<String> KEY = Set.of("name", "scope_key", "period_key");
    private static final List<Column> COLUMNS = List.of(
            Column.text("name", CounterKey.MAX_NAME),
            Column.text("scope_key", CounterKey.MAX_SCOPE),
            Column.text("period_key", CounterKey.MAX_PERIOD),
            Column.bigint("high_water"),
            Column.bigint("version"),
            Column.bigint("suspended_through"),
            Column.bigint("expires_at"),
            new Column("details", "long text", Set.of(Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB), SHORTEST_DETAILS),
            new Column("format_version", "INTEGER", Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT), 0));

    /** Pairs that a collation or a character set might take for one text. */
    private static final List<String> PAIRS = List.of("a", "A", "a", "a ", "e", "é", "订", "单", "😀", "😁");

    private record Column(String name, String expected, Set<Integer> types, int length) {

        static Column text(String name, int length) {
            return new Column(name, "VARCHAR(" + length + ")", Set.of(Types.VARCHAR), length);
        }

        static Column bigint(String name) {
            return new Column(name, "BIGINT", Set.of(Types.BIGINT), 0);
        }

        Optional<String> fault(ResultSetMetaData found) throws SQLException {
            for (int i = 1; i <= found.getColumnCount(); i++) {
                if (name.equalsIgnoreCase(found.getColumnName(i))) {
                    // Drivers report an unlimited length as 0 or less.
                    boolean wide = found.getPrecision(i) <= 0 || found.getPrecision(i) >= length;
                    boolean fit = wide && types.contains(found.getColumnType(i));
                    return fit ? Optional.empty() : Optional.of(name + " is not " + expected);
                }
            }
            return Optional.of("it has no column " + name);
        }
    }

    public static void checkName(String table) {
        checkName(PROPERTY, table);
    }

    /** The name becomes part of the SQL, unquoted, so that it means what it means in an operator's SQL. */
    public static void checkName(String property, String table) {
        if (!NAME.matcher(table).matches()) {
            String remedy =
                    "Use table or schema.table, each of up to 63 ASCII letters, digits and underscores, with no digit first";
            throw new SequenceConfigurationException(null, property, table, "is not a plain table name", remedy);
        }
    }

    /** Tries again because nodes may start together: on PostgreSQL the loser fails, and H2 shows half a table. */
    public void prepare() {
        // The usual start finds a fit table, and needs only the check. Anything else is looked into step by step.
        if (faultsOrFailure().isEmpty()) {
            return;
        }
        for (int attempt = 1; ; attempt++) {
            try {
                createIfMissing();
                check();
                return;
            } catch (SequenceConfigurationException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private void createIfMissing() {
        try {
            transaction.run(() -> jdbc.queryForList("SELECT 1 FROM " + table + " WHERE 1 = 0"));
            return;
        } catch (DataAccessException e) {
            if (!Failures.isMissingTable(e)) {
                throw inaccessible("cannot be read", e);
            }
        }
        try {
            transaction.run(() -> jdbc.update(dialect.createTable(table)));
        } catch (DataAccessException e) {
            throw inaccessible("does not exist, and cannot be created", e);
        }
    }

    private void check() {
        List<String> faults = faultsOrFailure();
        if (!faults.isEmpty()) {
            throw rejected(
                    "exists, but is unfit: " + String.join("; ", faults),
                    "Alter it to match " + dialect.schemaFile() + " in the id-jdbc jar, keeping its rows. If it belongs"
                            + " to something else, choose another name");
        }
    }

    private List<String> faultsOrFailure() {
        try {
            return transaction.run(this::faults);
        } catch (DataAccessException e) {
            return List.of(Failures.describe(e));
        }
    }

    private List<String> faults() {
        List<String> faults = Objects.requireNonNull(jdbc.execute((ConnectionCallback<List<String>>) this::structure));
        if (faults.isEmpty()) {
            for (String column : columnsThatMergeKeys()) {
                dialect.checkCharacterSet(jdbc);
                faults.add("the collation or character set of " + column + ", or of the connection, merges keys"
                        + " that differ in case, trailing spaces or non-ASCII text");
            }
        }
        faults.addAll(dialect.storageFaults(jdbc, table));
        return faults;
    }

    /** The faults of the columns or, if they have none, of the primary key. */
    private List<String> structure(Connection connection) throws SQLException {
        List<String> faults = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            for (Column column : COLUMNS) {
                column.fault(none.getMetaData()).ifPresent(faults::add);
            }
            Set<String> keyColumns = new TreeSet<>();
            try (ResultSet key = dialect.primaryKey(connection, table, none.getMetaData())) {
                while (key.next()) {
                    keyColumns.add(key.getString("COLUMN_NAME").toLowerCase(Locale.ROOT));
                }
            }
            if (faults.isEmpty() && !keyColumns.equals(KEY)) {
                faults.add("its primary key is not (name, scope_key, period_key)");
            }
        }
        return faults;
    }

    /** COALESCE lends the column's collation to a parameter, so the database is asked without a row being written. */
    private List<String> columnsThatMergeKeys() {
        List<String> columns = List.copyOf(new TreeSet<>(KEY));
        List<String> questions = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (String column : columns) {
            String same = "COALESCE(MAX(" + column + "), ?) = ?";
            questions.add(String.join(" OR ", Collections.nCopies(PAIRS.size() / 2, same)));
            texts.addAll(PAIRS);
        }
        List<String> merging = new ArrayList<>();
        RowCallbackHandler answers = row -> {
            for (int i = 0; i < columns.size(); i++) {
                if (row.getBoolean(i + 1)) {
                    merging.add(columns.get(i));
                }
            }
        };
        try {
            jdbc.query(
                    "SELECT " + String.join(", ", questions) + " FROM " + table + " WHERE 1 = 0",
                    answers,
                    texts.toArray());
            return merging;
        } catch (DataAccessException e) {
            dialect.checkCharacterSet(jdbc);
            throw e;
        }
    }

    private SequenceConfigurationException inaccessible(String problem, DataAccessException failure) {
        return rejected(
                problem + ": " + Failures.describe(failure),
                "Check that the name is no reserved word, create the table with " + dialect.schemaFile()
                        + " from the id-jdbc jar, and grant SELECT, INSERT and UPDATE on it");
    }

    private SequenceConfigurationException rejected(String problem, String remedy) {
        return new SequenceConfigurationException(null, PROPERTY, table, "the table " + problem, remedy);
    }
}
