package dev.numerator.jdbc;

import dev.numerator.SequenceUnavailableException;
import dev.numerator.store.Range;
import dev.numerator.store.RangeRequest;
import dev.numerator.store.RangeSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's access to a counter in a legacy table. After another node's takeover, it follows into our table. */
final class SharedCounter implements RangeSource {

    private final SharedTable shared;
    private final String name;
    private final SharedRow row;
    private final Runnable recordDefinition;
    private final RangeSource ours;
    private final Supplier<AtomicLong> reachedByName;

    /** The highest value reserved in any database. Null until the name is known to have a row. */
    private @Nullable AtomicLong reached;

    SharedCounter(
            SharedTable shared,
            String name,
            Runnable recordDefinition,
            RangeSource ours,
            Supplier<AtomicLong> reachedByName) {
        this.shared = shared;
        this.name = name;
        this.row = new SharedRow(shared, name);
        this.recordDefinition = recordDefinition;
        this.ours = ours;
        this.reachedByName = reachedByName;
    }

    @Override
    public synchronized Range reserve(RangeRequest request) {
        try {
            AtomicLong highest = reached != null ? reached : admit();
            RangeRequest rising = request.withFloor(highest.get());
            Range range = shared.failover.call(i -> reserve(i, rising));
            if (range.count() > 0) {
                highest.accumulateAndGet(range.last(), Math::max);
            }
            return range;
        } catch (SharedRow.TakenOver e) {
            return ours.reserve(request);
        }
    }

    /** An unknown name leaves no trace in our table. */
    private AtomicLong admit() {
        if (!shared.table.createsRows()) {
            shared.inAny(row::inspect);
        }
        recordDefinition.run();
        reached = reachedByName.get();
        return reached;
    }

    private Range reserve(int database, RangeRequest request) {
        Optional<Range> range = row.reserve(database, request);
        if (range.isPresent()) {
            return range.get();
        }
        row.join(-1);
        return row.reserve(database, request)
                .orElseThrow(() -> new SequenceUnavailableException(name, "its row has just been changed.", null));
    }

    @Override
    public synchronized void advanceTo(long value) {
        try {
            row.join(value);
        } catch (SharedRow.TakenOver e) {
            ours.advanceTo(value);
        }
    }

    /** Never: other generators' nodes leave no trace by which we could tell that the end of the row is still ours. */
    @Override
    public void giveBack(long lastUsed) {}
}
