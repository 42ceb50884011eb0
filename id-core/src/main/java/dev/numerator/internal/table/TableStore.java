package dev.numerator.internal.table;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.internal.table.DefinitionHistory.Rejections;
import dev.numerator.store.CounterKey;
import dev.numerator.store.RowStore;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Keeps counters, workers and definitions in one {@link RowStore}. The classes that it calls have the rules. */
public final class TableStore implements RangeStore {

    final Rows rows;
    final DefinitionHistory history;
    final HighWaterMarks<CounterKey> marks = new HighWaterMarks<>();
    final ResidueClass residue;

    public TableStore(RowStore store) {
        this(store, ResidueClass.ALL);
    }

    TableStore(RowStore store, ResidueClass residue) {
        this.rows = new Rows(store);
        this.residue = residue;
        this.history = new DefinitionHistory(rows);
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        historyOf(definitions, Rejections.THROW);
    }

    /** As {@link #verify}, and returns the recorded lines by name. */
    Map<String, List<String>> historyOf(Collection<? extends Definition> definitions, Rejections rejections) {
        residue.check(rows);
        return history.verify(definitions, rejections);
    }

    @Override
    public void record(Definition definition) {
        history.record(definition);
    }

    @Override
    public void claim(CounterKey key, Definition definition, long tableId) {
        if (tableId == GaplessOwners.ownId(rows)) {
            history.record(definition);
            GaplessOwners.claim(rows, key, tableId);
        } else {
            // A change of type must see the new owner, or else the second check here must see that change.
            history.verify(List.of(definition.inAnotherTable()), Rejections.THROW);
            GaplessOwners.claim(rows, key, tableId);
            history.add(definition.inAnotherTable(), true);
        }
    }

    @Override
    public WorkerStore workers() {
        return new TableWorkerStore(rows, history, residue);
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        return new TableRangeSource(this, key, definition);
    }

    @Override
    public List<Outcome> run(List<Operation> operations) {
        return new TableRound(rows, history, residue).run(operations);
    }
}
