package dev.numerator.internal.table;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rules for one counter's row, for the node itself or for its clients. A {@link TableRound} applies them.
 *
 * <ol>
 *   <li>A reservation raises {@code high_water} by compare-and-set. No value above {@code high_water} has been issued.
 *   <li>A node lowers {@code high_water} only to give back unused values, and only if no other node has written since it
 *       reserved them.
 *   <li>So the row never falls below this node's last write. If it has, it was restored, and the node suspends it.
 * </ol>
 *
 * <p>A width that is narrower than the sequence's is kept in {@code expires_at}, negated, until the row has passed it.
 */
final class TableRangeSource implements RangeSource {

    final CounterKey key;
    final Definition definition;

    /** Held from the read of the row until its outcome is remembered. */
    final ReentrantLock lock = new ReentrantLock();

    private final TableStore table;

    /** This node's last committed write. */
    private volatile @Nullable Row written;

    /** A lower {@code high_water} means a restore. This stays right even if the table's marks have evicted the key. */
    private volatile long lowestValid = -1;

    /** A give-back stops here: lower values may belong to another node, or were skipped by {@code advanceTo}. */
    private volatile long giveBackFloor;

    private volatile long width = Long.MAX_VALUE;

    /** The last round found the row locked or changed, so one more round would mostly be wasted. The lock guards it. */
    boolean contended;

    TableRangeSource(TableStore table, CounterKey key, Definition definition) {
        this.table = table;
        this.key = key;
        this.definition = definition;
    }

    @Override
    public Range reserve(RangeRequest request) {
        return ((Outcome.Reserved) runAlone(Operation.reserve(this, request))).range();
    }

    @Override
    public void giveBack(long lastUsed) {
        runAlone(Operation.giveBack(this, lastUsed));
    }

    @Override
    public long width() {
        return width;
    }

    /** A round of one. If the row is busy, this waits for it. */
    private Outcome runAlone(Operation operation) {
        lock.lock();
        try {
            if (operation.request() != null) {
                table.history.record(definition);
            }
            Outcome outcome = contended
                    ? Outcome.Plain.BUSY
                    : table.run(List.of(operation)).get(0);
            contended = false;
            if (outcome instanceof Outcome.Failed failed) {
                throw failed.failure();
            } else if (outcome != Outcome.Plain.BUSY) {
                return outcome;
            }
            beforeRead(operation);
            UnaryOperator<Row> rule = row -> apply(operation, row);
            RowChange change = table.rows.store().updateLocked(key, rule).orElseGet(() -> table.rows.update(key, rule));
            // A split may have won the race.
            table.residue.check(table.rows);
            restoreHistoryAfter(change);
            return finish(operation, change);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void advanceTo(long value) {
        lock.lock();
        try {
            // The version rises even if the mark stays, which keeps other nodes from giving back below the value.
            RowChange change = table.rows.update(key, stored -> {
                Row row = suspendIfSetBack(stored);
                Row raised = row.withHighWater(Math.max(row.highWater(), value));
                return Suspensions.isSuspended(raised) ? row : raised;
            });
            restoreHistoryAfter(change);
            Suspensions.check(change.after(), table.rows.store()::advanceStatement);
            remember(change);
            giveBackFloor = Math.max(giveBackFloor, value);
        } finally {
            lock.unlock();
        }
    }

    /** Whether a give-back could lower the row. */
    boolean hasUnused(long lastUsed) {
        return Math.max(lastUsed, giveBackFloor) < written().highWater();
    }

    /** A give-back lowers the marks first, because an attempt whose outcome is unknown may have lowered the row. */
    void beforeRead(Operation operation) {
        if (operation.request() == null && hasUnused(operation.lastUsed())) {
            lowestValid = Math.max(operation.lastUsed(), giveBackFloor);
            table.marks.lower(key, written().highWater(), lowestValid);
        }
    }

    /** The row that should replace the stored one. It has no side effect. */
    Row apply(Operation operation, Row stored) {
        Row row = suspendIfSetBack(stored);
        RangeRequest request = operation.request();
        if (request == null) {
            boolean own = row.equals(written) && hasUnused(operation.lastUsed());
            return own ? row.withHighWater(Math.max(operation.lastUsed(), giveBackFloor)) : row;
        } else if (Suspensions.isSuspended(row)) {
            return row;
        }
        Range range = grant(request, row);
        long highWater = range.count() > 0 ? range.last() : row.highWater();
        long narrowest = Math.min(widthOf(row), request.width() < request.max() ? request.width() : Long.MAX_VALUE);
        long expiresAt = narrowest < Long.MAX_VALUE && highWater <= narrowest ? -narrowest : 0;
        if (range.count() == 0 && (!row.exists() || expiresAt == 0 || expiresAt == row.expiresAt())) {
            return row;
        }
        // A split's mark is never erased: nodes of release 0.1.0 notice the split only by it.
        String mark = table.residue.mark() != null ? table.residue.mark() : row.details();
        return new Row(key, highWater, row.version() + 1, row.suspendedThrough(), expiresAt, mark);
    }

    private Range grant(RangeRequest request, Row row) {
        long stored = widthOf(row);
        return (request.above() <= stored ? request.within(stored) : request)
                .grant(row.highWater(), table.residue.delta(), table.residue.remainder());
    }

    private static long widthOf(Row row) {
        return row.expiresAt() < 0 && row.highWater() <= -row.expiresAt() ? -row.expiresAt() : Long.MAX_VALUE;
    }

    /** The outcome of a change that is durable. Throws if a reservation finds the counter suspended. */
    Outcome finish(Operation operation, RowChange change) {
        RangeRequest request = operation.request();
        if (request == null) {
            return Outcome.Plain.GIVEN_BACK;
        }
        Suspensions.check(change.after(), table.rows.store()::advanceStatement);
        width = widthOf(change.after());
        if (!change.after().equals(change.before())) {
            remember(change);
        }
        return new Outcome.Reserved(grant(request, change.before()));
    }

    /** Whether the row was found older than this node knows it. The restore may have removed the definitions too. */
    boolean showsRestore(RowChange change) {
        return change.before().version() < written().version()
                || change.before().highWater() < lowestValid();
    }

    private void restoreHistoryAfter(RowChange change) {
        table.history.restore(showsRestore(change) ? Set.of(key.name()) : Set.of());
    }

    private Row written() {
        Row row = written;
        return row != null ? row : Row.absent(key);
    }

    /** Call it after reading the row: a give-back lowers the mark first, and then the row. */
    private long lowestValid() {
        return Math.max(lowestValid, table.marks.get(key));
    }

    private void remember(RowChange change) {
        long floor = change.before().equals(written())
                ? giveBackFloor
                : change.before().highWater();
        Long lifted = change.after().suspendedThrough();
        giveBackFloor = lifted == null ? floor : Math.max(floor, lifted + 1);
        written = change.after();
        lowestValid = change.after().highWater();
        table.marks.raise(key, lowestValid);
    }

    private Row suspendIfSetBack(Row row) {
        Long known = row.suspendedThrough();
        long lowest = lowestValid();
        if (row.highWater() >= lowest || (known != null && known >= lowest)) {
            return row;
        }
        return new Row(key, row.highWater(), row.version() + 1, lowest, 0, row.details());
    }
}
