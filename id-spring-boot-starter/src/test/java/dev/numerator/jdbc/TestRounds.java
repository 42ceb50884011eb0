package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import java.util.List;
import java.util.stream.IntStream;

/** Rounds that add 1 to each of their rows. */
final class TestRounds {

    private TestRounds() {}

    static List<CounterKey> tenants(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new CounterKey("round", "tenant=" + i, ""))
                .toList();
    }

    static List<RowChange> raise(List<Row> rows) {
        return rows.stream()
                .map(row -> new RowChange(row, row.withHighWater(row.highWater() + 1)))
                .toList();
    }

    static List<Boolean> run(RowStore store, List<CounterKey> keys) {
        return store.tryUpdate(keys, TestRounds::raise);
    }

    /** Uses each statement of many rows, and each update count that a round relies on. */
    static void assertWork(RowStore store) {
        List<CounterKey> keys = tenants(4);
        List<RowChange> inserts = raise(store.read(keys));

        assertThat(run(store, keys.subList(1, 3))).containsExactly(true, true);
        assertThat(store.tryUpdate(List.of(), none -> inserts)).containsExactly(true, false, false, true);
        assertThat(store.tryUpdate(List.of(), none -> inserts)).containsExactly(false, false, false, false);
        assertThat(run(store, keys)).containsExactly(true, true, true, true);
        assertThat(store.read(keys))
                .isEqualTo(keys.stream()
                        .map(key -> new Row(key, 1, 2, null, 0, null))
                        .toList());
    }
}
