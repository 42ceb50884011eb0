package dev.numerator.table;

import dev.numerator.SequenceExhaustedException;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Definition;
import dev.numerator.store.Lease;
import dev.numerator.store.LeaseRequest;
import dev.numerator.store.Row;
import dev.numerator.store.RowStore;
import dev.numerator.store.RowStore.Rows;
import dev.numerator.store.WorkerStore;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Snowflake workers, one row each. A row's high water mark is the highest timestamp that any holder may have used, and
 * each holder starts above it. That alone keeps ids unique; expiry only decides when a worker may change hands.
 */
final class WorkerRows implements WorkerStore {

    static final String NAME = "#workers";

    /** A bound may lie this far ahead of the node's clock, or one lease if that is longer. */
    private static final long TOLERANCE = Duration.ofMinutes(1).toMillis();

    private final RowStore store;
    private final DefinitionHistory history;

    private final ResidueClass share;

    WorkerRows(RowStore store, DefinitionHistory history, ResidueClass share) {
        this.share = share;
        this.store = store;
        this.history = history;
    }

    private record Candidate(int worker, Row row) {}

    @Override
    public Lease lease(Definition definition, LeaseRequest request) {
        String name = definition.name();
        String holder = UUID.randomUUID().toString();
        // The definition's row lets one node choose at a time, so nodes that start together neither race nor deadlock.
        return history.underLock(definition, rows -> {
            share.check(rows);
            long databaseNow = rows.now();
            List<Candidate> all = candidates(rows, name, request);
            for (Candidate candidate : all) {
                if (isUsable(candidate.row, request, databaseNow)) {
                    RowChange change = RowChange.apply(
                            rows,
                            candidate.row.key(),
                            row -> isUsable(row, request, databaseNow)
                                    ? held(
                                            row,
                                            holder,
                                            Math.max(row.highWater(), request.now()),
                                            request.millis(),
                                            databaseNow)
                                    : row);
                    if (holder.equals(change.after().details())) {
                        return new Lease(
                                name,
                                candidate.worker,
                                holder,
                                change.before().highWater(),
                                change.after().highWater());
                    }
                }
            }
            long taken = all.stream().filter(c -> !isFree(c.row, databaseNow)).count();
            throw new SequenceExhaustedException(
                    name,
                    "no worker is free: of " + all.size() + ", " + taken + " are leased and " + (all.size() - taken)
                            + " have used timestamps far ahead of this node's clock. Stop a node, wait for a crashed"
                            + " node's lease to expire, or correct the clock.");
        });
    }

    /**
     * The latest bound that is not ahead comes first, so that a node whose clock is wrong keeps to the one worker that it
     * has spoilt. Unused workers follow, then those that are least ahead.
     */
    private List<Candidate> candidates(Rows rows, String name, LeaseRequest request) {
        Map<CounterKey, Row> stored =
                rows.read(NAME, List.of(name)).stream().collect(Collectors.toMap(Row::key, row -> row));
        return IntStream.range(0, request.workers())
                .filter(worker -> share.owns(worker) && !request.excluded().contains(worker))
                .mapToObj(worker ->
                        new Candidate(worker, stored.getOrDefault(key(name, worker), Row.absent(key(name, worker)))))
                .sorted(Comparator.comparing((Candidate c) -> c.row.highWater() >= request.now())
                        .thenComparingLong(c -> Math.abs(request.now() - c.row.highWater())))
                .toList();
    }

    @Override
    public Optional<Lease> renew(Lease lease, long now, long millis) {
        Row after = store.inTransaction(rows -> {
                    share.check(rows);
                    long databaseNow = rows.now();
                    return RowChange.apply(rows, key(lease.name(), lease.worker()), stored -> {
                        // Only a restore leaves the mark below a committed lease.
                        boolean setBack = stored.highWater() < lease.until();
                        Row row = setBack ? stored.withHighWater(lease.until()) : stored;
                        boolean ours = lease.holder().equals(row.details()) || (setBack && isFree(row, databaseNow));
                        return ours ? held(row, lease.holder(), now, millis, databaseNow) : row;
                    });
                })
                .after();
        return lease.holder().equals(after.details())
                ? Optional.of(new Lease(lease.name(), lease.worker(), lease.holder(), lease.after(), after.highWater()))
                : Optional.empty();
    }

    @Override
    public void release(Lease lease, long lastUsed) {
        long mark = Math.max(lastUsed, lease.after());
        store.inTransaction(rows -> RowChange.apply(rows, key(lease.name(), lease.worker()), row -> {
            if (lease.holder().equals(row.details())) {
                return new Row(row.key(), mark, row.version() + 1, null, 0, null);
            }
            return row.highWater() < mark ? row.withHighWater(mark) : row;
        }));
    }

    private static Row held(Row row, String holder, long from, long millis, long databaseNow) {
        return new Row(
                row.key(),
                Math.max(row.highWater(), from + millis),
                row.version() + 1,
                null,
                databaseNow + millis,
                holder);
    }

    private static boolean isUsable(Row row, LeaseRequest request, long databaseNow) {
        return isFree(row, databaseNow) && row.highWater() <= request.now() + Math.max(TOLERANCE, request.millis());
    }

    private static boolean isFree(Row row, long databaseNow) {
        return row.details() == null || row.expiresAt() <= databaseNow;
    }

    private static CounterKey key(String name, int worker) {
        return new CounterKey(NAME, name, "worker " + worker);
    }
}
