package dev.numerator.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Definition;
import dev.numerator.store.Row;
import dev.numerator.store.RowStore;
import dev.numerator.store.RowStore.Rows;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Every definition under which a name has issued, one line each, in one row per name. A line is added under that row's
 * lock after comparing it with all others, so any two recorded definitions are safe beside each other.
 */
final class DefinitionHistory {

    static final String NAME = "#definitions";
    private static final String PERIOD = "definitions";

    private final RowStore store;
    private final Cache<String, String> recorded =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    DefinitionHistory(RowStore store) {
        this.store = store;
    }

    void verify(Rows rows, Collection<? extends Definition> definitions) {
        if (definitions.isEmpty()) {
            return;
        }
        List<String> names = definitions.stream().map(Definition::name).toList();
        Map<String, List<String>> history = new HashMap<>();
        for (Row row : rows.read(NAME, names)) {
            history.put(row.key().scope(), lines(row));
        }
        for (Definition definition : definitions) {
            List<String> lines = history.getOrDefault(definition.name(), List.of());
            definition.checkAgainst(lines);
            if (lines.contains(definition.text())) {
                recorded.put(definition.name(), definition.text());
            }
        }
    }

    /** Runs the work in a transaction that also records the definition, unless it is known to be recorded. */
    <T> T recordWith(Definition definition, Function<Rows, T> work) {
        if (definition.text().equals(recorded.getIfPresent(definition.name()))) {
            return store.inTransaction(work);
        }
        return underLock(definition, work);
    }

    /** Runs the work in a transaction that has recorded the definition, and holds the lock of its name. */
    <T> T underLock(Definition definition, Function<Rows, T> work) {
        T result = store.inTransaction(rows -> {
            RowChange.apply(rows, new CounterKey(NAME, definition.name(), PERIOD), row -> add(row, definition));
            return work.apply(rows);
        });
        recorded.put(definition.name(), definition.text());
        return result;
    }

    private static Row add(Row row, Definition definition) {
        List<String> lines = lines(row);
        definition.checkAgainst(lines);
        if (lines.contains(definition.text())) {
            return row;
        }
        return row.withDetails(lines.isEmpty() ? definition.text() : row.details() + "\n" + definition.text());
    }

    private static List<String> lines(Row row) {
        String details = row.details();
        return details == null ? List.of() : details.lines().toList();
    }
}
