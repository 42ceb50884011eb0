package dev.numerator.jdbc;

import dev.numerator.internal.table.RowKind;
import dev.numerator.jdbc.dialect.Dialect;
import dev.numerator.jdbc.dialect.Syntax;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.dao.OptimisticLockingFailureException;

/**
 * The writes of {@link RowStore#tryUpdate}, in three statements for each thousand rows:
 *
 * <ol>
 *   <li>An INSERT of the new rows. Only this can wait, for another transaction's INSERT. It comes first and is sorted, so
 *       nodes do not deadlock.
 *   <li>A SELECT that locks the other rows, and passes over those that are locked already.
 *   <li>A write of the rows that it locked and found unchanged. The write still checks each row's {@code version}.
 * </ol>
 *
 * <p>What the dialect cannot write in one statement goes row by row.
 */
final class RowBatch {
    private final JdbcRows rows;
    private final Statements statements;
    private final String table;
    private final Dialect dialect;

    RowBatch(JdbcRows rows, Statements statements, String table) {
        this.rows = rows;
        this.statements = statements;
        this.table = table;
        this.dialect = rows.dialect();
    }

    /** Returns for each change, in order, whether it was made. */
    List<Boolean> write(List<RowChange> changes) {
        List<Row> added = new ArrayList<>();
        List<RowChange> others = new ArrayList<>();
        for (RowChange change : changes) {
            if (!change.before().exists() && change.after().exists()) {
                added.add(change.after());
            } else {
                others.add(change);
            }
        }
        added.sort(Comparator.comparing(Row::key, JdbcRows.LOCK_ORDER));
        others.sort(Comparator.comparing(change -> change.before().key(), JdbcRows.LOCK_ORDER));
        Set<CounterKey> made = new HashSet<>();
        JdbcRows.parts(added).forEach(part -> made.addAll(insert(part)));
        JdbcRows.parts(others).forEach(part -> made.addAll(replace(part)));
        return changes.stream()
                .map(change -> made.contains(change.before().key()))
                .toList();
    }

    /** Inserts the rows whose keys are not stored, and returns those keys. The transaction stays usable. */
    List<CounterKey> insert(List<Row> added) {
        if (dialect.has(Syntax.RETURN_NEW_ROWS)) {
            return statements.query(
                    insertOf(added.size()) + dialect.sql(Syntax.RETURN_NEW_ROWS),
                    (result, index) -> JdbcRows.key(result),
                    values(added));
        }
        if (dialect.has(Syntax.MARK_EXISTING_ROWS)) {
            return insertAndMark(added);
        }
        List<CounterKey> made = new ArrayList<>();
        for (Row row : added) {
            if (rows.insertIfAbsent(insertOf(1), values(List.of(row)))) {
                made.add(row.key());
            }
        }
        return made;
    }

    /** The marks are removed before the commit: a row's writer would take one for another node's write. */
    private List<CounterKey> insertAndMark(List<Row> added) {
        List<CounterKey> keys = added.stream().map(Row::key).toList();
        int marked = insert(added, Syntax.MARK_EXISTING_ROWS) - added.size();
        if (marked == 0) {
            return keys;
        }
        Map<CounterKey, Row> stored = marked == added.size() ? Map.of() : lock(keys);
        List<CounterKey> made = new ArrayList<>();
        List<Row> lost = new ArrayList<>();
        for (Row row : added) {
            if (matches(stored, row)) {
                made.add(row.key());
            } else {
                lost.add(row);
            }
        }
        expect(marked, lost.size());
        expect(2 * marked, insert(lost, Syntax.MARK_EXISTING_ROWS));
        return made;
    }

    private List<CounterKey> replace(List<RowChange> changes) {
        Map<CounterKey, Row> stored =
                lock(changes.stream().map(change -> change.before().key()).toList());
        boolean together = changes.size() > 1 && dialect.has(Syntax.REPLACE_PREVIOUS_VERSION);
        List<Row> next = new ArrayList<>();
        List<CounterKey> made = new ArrayList<>();
        for (RowChange change : changes) {
            Row before = change.before();
            if (!matches(stored, before)) {
                continue;
            }
            if (together && change.after().version() == before.version() + 1) {
                next.add(change.after());
                made.add(before.key());
            } else if (rows.compareAndSet(change)) {
                made.add(before.key());
            }
        }
        if (!next.isEmpty()) {
            expect(next.size() * dialect.countOfReplacedRow(), insert(next, Syntax.REPLACE_PREVIOUS_VERSION));
        }
        return made;
    }

    /** Leaves out the rows that another transaction has locked, and those of a later format. */
    private Map<CounterKey, Row> lock(List<CounterKey> keys) {
        return rows.find(keys, JdbcRows.KNOWN_FORMAT + dialect.sql(Syntax.SKIP_LOCKED));
    }

    private static boolean matches(Map<CounterKey, Row> stored, Row expected) {
        Row row = stored.get(expected.key());
        return row == null
                ? !expected.exists()
                : row.version() == expected.version() && row.highWater() == expected.highWater();
    }

    /** The rows are locked, so a wrong count means that the database's locks have failed. Nothing is committed then. */
    private static void expect(int expected, int count) {
        if (count != expected) {
            throw new OptimisticLockingFailureException(
                    "A write of locked rows gave a count of " + count + " instead of " + expected);
        }
    }

    private int insert(List<Row> written, Syntax end) {
        return statements.update(insertOf(written.size()) + dialect.sql(end, table), values(written));
    }

    private String insertOf(int count) {
        return "INSERT INTO " + table + " (" + JdbcRows.COLUMNS + ") VALUES "
                + JdbcRows.marks(count, "(?, ?, ?, ?, ?, ?, ?, ?, ?)");
    }

    private static Object[] values(List<Row> written) {
        List<Object> values = new ArrayList<>();
        for (Row row : written) {
            values.add(row);
            values.add(RowKind.of(row.key()).formatVersion());
        }
        return values.toArray();
    }
}
