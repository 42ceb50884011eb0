package dev.numerator.table;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowStore.Rows;
import java.util.function.UnaryOperator;

/** A row before and after one atomic change. */
record RowChange(Row before, Row after) {

    /**
     * Locks the row, applies the rule, and writes the result if it differs. The rule gets {@link Row#absent} for a
     * missing row, and runs again if another node creates the row first.
     */
    static RowChange apply(Rows rows, CounterKey key, UnaryOperator<Row> rule) {
        while (true) {
            Row stored = rows.lock(key);
            Row before = stored == null ? Row.absent(key) : stored;
            Row after = rule.apply(before);
            if (after.equals(before)) {
                return new RowChange(before, before);
            }
            if (stored != null) {
                rows.update(after);
                return new RowChange(before, after);
            }
            if (rows.insert(after)) {
                return new RowChange(before, after);
            }
        }
    }
}
