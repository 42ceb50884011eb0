package dev.numerator.table;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Definition;
import dev.numerator.store.RangeSource;
import dev.numerator.store.RangeStore;
import dev.numerator.store.RowStore;
import dev.numerator.store.WorkerStore;
import java.util.Collection;

/** Counters, workers and their definitions, kept in one table. */
public final class TableStore implements RangeStore {

    private final RowStore store;
    private final DefinitionHistory history;

    private final ResidueClass share;

    public TableStore(RowStore store) {
        this(store, ResidueClass.ALL);
    }

    TableStore(RowStore store, ResidueClass share) {
        this.store = store;
        this.share = share;
        this.history = new DefinitionHistory(store);
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        store.inTransaction(rows -> {
            share.check(rows);
            history.verify(rows, definitions);
            return true;
        });
    }

    @Override
    public void record(Definition definition) {
        history.recordWith(definition, rows -> true);
    }

    @Override
    public WorkerStore workers() {
        return new WorkerRows(store, history, share);
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        return new CounterRow(store, history, share, key, definition);
    }
}
