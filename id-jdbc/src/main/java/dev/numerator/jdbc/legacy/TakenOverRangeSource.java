package dev.numerator.jdbc.legacy;

import dev.numerator.SequenceSuspendedException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.jdbc.legacy.TakenOverCounter.OldRow;
import dev.numerator.store.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * One node's access to a plain counter in our table. While a table that was taken over exists, the name's old rows are
 * raised first, and our table is then asked only for values that they cover. So neither a crash between the two steps nor
 * an old generator that comes back repeats a value. Our row alone keeps our own nodes apart, as it does in release 0.1.0.
 */
record TakenOverRangeSource(TakenOverTables tables, String name, RangeSource ours) implements RangeSource {

    private static final Duration READ_TIMEOUT = Duration.ofSeconds(1);

    /** An attempt is lost only to another node, or an old generator, that has reserved meanwhile. */
    private static final int ATTEMPTS = 50;

    @Override
    public synchronized Range reserve(RangeRequest request) {
        try {
            boolean onlyAsks = request.needed() == 0 && request.wanted() == 0;
            return onlyAsks || !tables.mayExist() ? ours.reserve(request) : reserveCovered(request);
        } catch (SequenceSuspendedException e) {
            throw explain(e);
        }
    }

    private Range reserveCovered(RangeRequest request) {
        Cover cover = newCover();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Range position = ours.reserve(new RangeRequest(0, 0, 0, -1, request.max(), request.width()));
            LongFunction<Range> plan = floor -> request.withFloor(floor)
                    .within(Math.max(floor, request.above()) <= width() ? width() : Long.MAX_VALUE)
                    .grant(position.after(), position.stride(), Math.floorMod(position.after(), position.stride()));
            // The position includes what this node has reserved in a database that is down now.
            cover.noteHighWater(position.after());
            long ceiling = cover.raise(floor -> plan.apply(floor).last());
            if (cover.isSuspended()) {
                throw tables.suspension(name, cover.suspendedThrough);
            }
            Range planned = plan.apply(cover.floor);
            long count = planned.count();
            long above = Math.max(request.above(), cover.floor);
            long max = Math.min(request.max(), ceiling);
            Range range =
                    count == 0 ? planned : ours.reserve(new RangeRequest(count, count, 0, above, max, request.width()));
            if (range.count() == count) {
                cover.skipToFloor();
                return range;
            }
            cover.spare += planned.last() - Math.min(planned.after(), ceiling);
        }
        throw new SequenceUnavailableException(
                name, "other nodes keep moving its row in " + tables.names() + ".", null);
    }

    @Override
    public synchronized void advanceTo(long value) {
        if (tables.mayExist()) {
            Cover cover = newCover();
            cover.raise(floor -> Math.max(floor, value));
            cover.skipToFloor();
        }
        try {
            ours.advanceTo(value);
        } catch (SequenceSuspendedException e) {
            throw explain(e);
        }
    }

    /** The old rows stay where they are, and so still cover the values when they are reserved again. */
    @Override
    public void giveBack(long lastUsed) {
        ours.giveBack(lastUsed);
    }

    @Override
    public long width() {
        return ours.width();
    }

    /** Reads what must be known before the first of our databases is locked. */
    private Cover newCover() {
        List<OldRow> furtherRows = new ArrayList<>();
        tables.all()
                .forEach(old ->
                        furtherRows.addAll(old.readFurther(READ_TIMEOUT, jdbc -> old.table.highest(jdbc, name, ""))));
        Cover cover = new Cover(tables, name, furtherRows);
        if (tables.databases.size() > 1) {
            tables.databases
                    .onEach(rows -> rows.read(MigrationGuard.counterKey(name)).highWater())
                    .forEach(cover::noteHighWater);
        }
        return cover;
    }

    Outcome explain(Outcome outcome) {
        return outcome instanceof Outcome.Failed failed && failed.failure() instanceof SequenceSuspendedException error
                ? new Outcome.Failed(explain(error))
                : outcome;
    }

    /** Our table blames every suspension on a restore. This names the cause if it is a guard or an old row. */
    private RuntimeException explain(SequenceSuspendedException error) {
        Long through = error.getHighestReserved();
        if (MigrationGuard.isAny(through)) {
            return MigrationGuard.refusal(name);
        }
        try {
            List<Row> records = tables.all().isEmpty()
                    ? List.of()
                    : tables.databases.onEach(rows -> rows.read(TakenOverCounter.floorKey(name)));
            boolean byOldRow = records.stream().anyMatch(record -> through.equals(record.suspendedThrough()));
            return byOldRow ? tables.suspension(name, through) : error;
        } catch (RuntimeException e) {
            // The node must still learn of the suspension, and drop what it holds.
            error.addSuppressed(e);
            return error;
        }
    }
}
