package dev.numerator.jdbc;

import dev.numerator.SequenceException;
import dev.numerator.jdbc.dialect.Dialect;
import dev.numerator.jdbc.dialect.Syntax;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Numerator's table, on one connection. {@link JdbcRowStore#inTransaction} lends it for one transaction.
 *
 * <p>Every UPDATE and DELETE names the {@code version} and {@code high_water} that were read, even of a locked row. So
 * not even a database whose locks fail can give one range to two nodes. {@link RowBatch} writes many rows at once. Apart
 * from the table's checked name, all text is passed as parameters.
 */
public final class JdbcRows {

    /** The end of a statement on one row. */
    public static final String KEY = " WHERE name = ? AND scope_key = ? AND period_key = ?";

    private static final int ROWS_PER_STATEMENT = 1_000;
    private static final String KEY_COLUMNS = "name, scope_key, period_key";
    static final String COLUMNS =
            "high_water, version, suspended_through, expires_at, details, " + KEY_COLUMNS + ", format_version";
    static final String KNOWN_FORMAT = " AND format_version <= " + Row.FORMAT_VERSION;
    private static final String UNCHANGED = KEY + " AND version = ? AND high_water = ?" + KNOWN_FORMAT;

    /** All nodes lock the rows of one call in this order, so they do not deadlock. */
    static final Comparator<CounterKey> LOCK_ORDER = Comparator.comparing(CounterKey::name)
            .thenComparing(CounterKey::scope)
            .thenComparing(CounterKey::period);

    private final Statements statements;
    private final PreparedTable table;
    private final Map<CounterKey, Row> locked = new HashMap<>();

    JdbcRows(Statements statements, PreparedTable table) {
        this.statements = statements;
        this.table = table;
    }

    /** Writes the SQL with which an operator raises a counter to a value. It never lowers the counter. */
    public static BiFunction<CounterKey, Long, String> advanceStatement(Dialect dialect, String table) {
        return (key, value) -> "UPDATE " + table + " SET high_water = GREATEST(high_water, " + value + "),"
                + " version = version + 1 WHERE name = " + dialect.literal(key.name())
                + " AND scope_key = " + dialect.literal(key.scope())
                + " AND period_key = " + dialect.literal(key.period());
    }

    /** For SQL on other tables, in the same transaction. */
    public JdbcTemplate jdbc() {
        return statements.template();
    }

    public Dialect dialect() {
        return table.dialect;
    }

    /** The end of a SELECT that locks its rows. */
    public String forUpdate() {
        return dialect().sql(Syntax.FOR_UPDATE, table.timeouts.seconds());
    }

    /** As {@link RowStore#read}. It locks nothing. */
    public List<Row> read(List<CounterKey> keys) {
        Map<CounterKey, Row> found = find(keys, "");
        return keys.stream()
                .map(key -> found.getOrDefault(key, Row.absent(key)))
                .toList();
    }

    /** The stored rows of these keys. The {@code end} follows the query's condition. */
    Map<CounterKey, Row> find(List<CounterKey> keys, String end) {
        Map<CounterKey, Row> found = new HashMap<>();
        for (List<CounterKey> part : parts(keys)) {
            String from = dialect().sql(Syntax.FROM_KEYS, table.name, marks(part.size(), "(?, ?, ?)"), end);
            statements
                    .query("SELECT " + COLUMNS + from, (result, index) -> row(result), part.toArray())
                    .forEach(row -> found.put(row.key(), row));
        }
        return found;
    }

    public Row read(CounterKey key) {
        return read(List.of(key)).get(0);
    }

    /** As {@link RowStore#list}, in the order of the primary key. It locks nothing. */
    public List<Row> list(List<String> prefix, @Nullable CounterKey after, int limit) {
        List<Object> arguments = new ArrayList<>(prefix);
        // No name is empty, so every key follows this one.
        arguments.add(Objects.requireNonNullElse(after, new CounterKey("", "", "")));
        arguments.add(limit);
        String ofPrefix =
                List.of("", "name = ? AND ", "name = ? AND scope_key = ? AND ").get(prefix.size());
        String where = " WHERE " + ofPrefix + "(" + KEY_COLUMNS + ") > (?, ?, ?)";
        return select(where + " ORDER BY " + KEY_COLUMNS + dialect().sql(Syntax.LIMIT), arguments.toArray());
    }

    /** The names of the rows that are suspended through this value. It reads the whole table. */
    public List<String> namesSuspendedThrough(long value) {
        String names = "SELECT name FROM " + table.name + " WHERE suspended_through = ?";
        return statements.query(names, (result, index) -> result.getString(1), value);
    }

    /** The database's time, in epoch milliseconds. */
    public long now() {
        return statements
                .query("SELECT " + dialect().sql(Syntax.NOW), (result, index) -> result.getLong(1))
                .get(0);
    }

    /** The latest committed row, locked until the transaction ends. If it is {@link Row#absent}, nothing is locked. */
    public Row lock(CounterKey key) {
        List<Row> rows = select(KEY + forUpdate(), key);
        Row row = rows.isEmpty() ? Row.absent(key) : rows.get(0);
        locked.put(key, row);
        return row;
    }

    /** Like {@link #lock}, but a missing row is first inserted with a {@code high_water} of -1. */
    public Row lockOrCreate(CounterKey key) {
        Row row = lock(key);
        if (row.exists()) {
            return row;
        }
        insert(row.withHighWater(-1));
        return lock(key);
    }

    /**
     * Replaces the row that {@link #lock} gave, or inserts it if that was absent.
     *
     * @throws OptimisticLockingFailureException if another transaction wrote it first
     */
    public void write(Row row) {
        Row before = locked.put(row.key(), row);
        if (before == null) {
            throw new IllegalStateException("This transaction has not locked " + row.key());
        }
        if (!compareAndSet(new RowChange(before, row))) {
            throw new OptimisticLockingFailureException(row.key() + " was changed by another transaction");
        }
    }

    /** Returns false if the key exists. The transaction then stays usable. */
    boolean insert(Row row) {
        return !batch().insert(List.of(row)).isEmpty();
    }

    RowBatch batch() {
        return new RowBatch(this, statements, table.name);
    }

    /** Runs an INSERT into another table. Returns false if the key exists, and the transaction stays usable. */
    public boolean insertIfAbsent(String insert, Object... arguments) {
        try {
            return statements.update(insert + dialect().sql(Syntax.ON_CONFLICT), arguments) == 1;
        } catch (DuplicateKeyException e) {
            return false;
        }
    }

    /** As {@link RowStore#compareAndSet}. */
    List<Boolean> compareAndSet(List<RowChange> changes) {
        List<RowChange> ordered = new ArrayList<>(changes);
        ordered.sort(Comparator.comparing(change -> change.before().key(), LOCK_ORDER));
        Map<RowChange, Boolean> made = new HashMap<>();
        ordered.forEach(change -> made.put(change, compareAndSet(change)));
        return changes.stream().map(made::get).toList();
    }

    boolean compareAndSet(RowChange change) {
        Row before = change.before();
        Row after = change.after();
        if (!before.exists()) {
            return after.exists() ? insert(after) : !read(before.key()).exists();
        }
        if (!after.exists()) {
            return statements.update(
                            "DELETE FROM " + table.name + UNCHANGED, before.key(), before.version(), before.highWater())
                    == 1;
        }
        String set = " SET high_water = ?, version = ?, suspended_through = ?, expires_at = ?, details = ?";
        return statements.update("UPDATE " + table.name + set + UNCHANGED, after, before.version(), before.highWater())
                == 1;
    }

    /** Reads the current row of a result with all columns of the table. Throws if it is of a later format. */
    public static Row row(ResultSet result) throws SQLException {
        CounterKey key = key(result);
        int format = result.getInt("format_version");
        if (format > Row.FORMAT_VERSION) {
            throw new SequenceException(
                    key.name(),
                    "its row" + key.qualifier() + " has format_version " + format + ", and this release knows only "
                            + Row.FORMAT_VERSION + ". Upgrade Numerator on this node.");
        }
        return new Row(
                key,
                result.getLong("high_water"),
                result.getLong("version"),
                result.getObject("suspended_through", Long.class),
                result.getLong("expires_at"),
                result.getString("details"));
    }

    static CounterKey key(ResultSet result) throws SQLException {
        return new CounterKey(result.getString("name"), result.getString("scope_key"), result.getString("period_key"));
    }

    /** Divides a list into parts that each fit one statement. */
    static <T> List<List<T>> parts(List<T> all) {
        List<List<T>> parts = new ArrayList<>();
        for (int from = 0; from < all.size(); from += ROWS_PER_STATEMENT) {
            parts.add(all.subList(from, Math.min(all.size(), from + ROWS_PER_STATEMENT)));
        }
        return parts;
    }

    static String marks(int rows, String ofOneRow) {
        return String.join(", ", Collections.nCopies(rows, ofOneRow));
    }

    private List<Row> select(String where, Object... arguments) {
        return statements.query(
                "SELECT " + COLUMNS + " FROM " + table.name + where, (result, index) -> row(result), arguments);
    }
}
