package dev.numerator.internal.table;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Lease;
import dev.numerator.internal.spi.LeaseRequest;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.internal.table.WorkerChoice.Candidate;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Leases snowflake workers. A worker's {@code high_water} is the highest timestamp that any holder may have used, and each
 * new holder starts above it. That alone keeps ids unique. {@code expires_at} only decides when another node may take over.
 *
 * <p>A lease takes two rows, in this order:
 *
 * <ol>
 *   <li>The worker's {@code #layouts} row, which keeps ids unique across all sequences of the layout.
 *   <li>The worker's {@code #workers} row for the sequence, which is the only one that release 0.1.0 reads.
 * </ol>
 */
final class TableWorkerStore implements WorkerStore {

    /** A renewal writes nothing if it would only move {@code expires_at} by less than a 20th of the lease. */
    private static final int NEGLIGIBLE = 20;

    private final Rows rows;
    private final DefinitionHistory history;
    private final ResidueClass residue;

    TableWorkerStore(Rows rows, DefinitionHistory history, ResidueClass residue) {
        this.residue = residue;
        this.rows = rows;
        this.history = history;
    }

    @Override
    public Lease lease(Definition definition, LeaseRequest request) {
        String name = definition.name();
        residue.check(rows);
        // The loop goes on only while other nodes take the worker that this one has chosen.
        while (true) {
            WorkerChoice choice = new WorkerChoice(request, rows.store().now());
            Candidate best = choice.best(name, candidates(name, request));
            history.add(definition, false);
            long after = choice.after(best);
            long until = Math.max(
                    Math.max(after, request.now()) + request.millis(),
                    best.ofName().highWater());
            if (take(best.ofLayout(), choice.after(best.ofLayout()), until, choice)
                    && take(best.ofName(), after, until, choice)) {
                residue.check(rows);
                return new Lease(
                        name,
                        best.worker(),
                        new LeaseHolder(request.node(), after, request.layout()).text(),
                        after,
                        until);
            }
        }
    }

    private List<Candidate> candidates(String name, LeaseRequest request) {
        IntFunction<Row> ofLayout = read(RowKind.LAYOUT_WORKER, request.layout());
        IntFunction<Row> ofName = read(RowKind.WORKER, name);
        return IntStream.range(0, request.workers())
                .filter(worker -> residue.owns(worker) && !request.excluded().contains(worker))
                .mapToObj(worker -> new Candidate(worker, ofLayout.apply(worker), ofName.apply(worker)))
                .toList();
    }

    private IntFunction<Row> read(RowKind kind, String scope) {
        Map<CounterKey, Row> stored =
                rows.list(kind.rowName(), scope).stream().collect(Collectors.toMap(Row::key, row -> row));
        return worker -> stored.getOrDefault(key(kind, scope, worker), Row.absent(key(kind, scope, worker)));
    }

    /** Returns false if the row has changed since it was chosen. */
    private boolean take(Row row, long after, long until, WorkerChoice choice) {
        LeaseRequest request = choice.request();
        String holder = new LeaseHolder(request.node(), after, request.layout()).text();
        return rows.write(new RowChange(
                row, held(row, holder, until - request.millis(), request.millis(), choice.databaseNow())));
    }

    @Override
    public Optional<Lease> renew(Lease lease, long now, long millis) {
        long databaseNow = rows.store().now();
        List<RowChange> changes = rows.update(keys(lease), stored -> {
            // Only a restore leaves the mark below a committed lease.
            boolean setBack = stored.highWater() < lease.until();
            Row row = setBack ? stored.withHighWater(lease.until()) : stored;
            if (holds(lease, row)) {
                return held(row, String.valueOf(row.details()), now, millis, databaseNow);
            }
            return setBack && WorkerChoice.isFree(row, databaseNow)
                    ? held(row, lease.holder(), now, millis, databaseNow)
                    : row;
        });
        residue.check(rows);
        if (changes.stream().anyMatch(change -> change.before().highWater() < lease.until())) {
            history.restore(Set.of(lease.name()));
        }
        long until = changes.stream()
                .mapToLong(change -> change.after().highWater())
                .min()
                .orElseThrow();
        return changes.stream().allMatch(change -> holds(lease, change.after()))
                ? Optional.of(new Lease(lease.name(), lease.worker(), lease.holder(), lease.after(), until))
                : Optional.empty();
    }

    @Override
    public void release(Lease lease, long lastUsed) {
        long mark = Math.max(lastUsed, lease.after());
        rows.update(keys(lease), row -> {
            if (holds(lease, row)) {
                return new Row(row.key(), mark, row.version() + 1, null, 0, null);
            }
            return row.highWater() < mark ? row.withHighWater(mark) : row;
        });
    }

    private static List<CounterKey> keys(Lease lease) {
        CounterKey ofName = key(RowKind.WORKER, lease.name(), lease.worker());
        LeaseHolder holder = LeaseHolder.read(lease.holder());
        return holder == null
                ? List.of(ofName)
                : List.of(key(RowKind.LAYOUT_WORKER, holder.layout(), lease.worker()), ofName);
    }

    /**
     * Whether the row still belongs to the lease. A {@code #layouts} row that the node lost and took again does not, because
     * another node may have used the timestamps in between.
     */
    private static boolean holds(Lease lease, Row row) {
        LeaseHolder own = LeaseHolder.read(lease.holder());
        if (own == null || RowKind.of(row.key()) == RowKind.WORKER) {
            return lease.holder().equals(row.details());
        }
        LeaseHolder holder = LeaseHolder.read(row.details());
        return holder != null && holder.node().equals(own.node()) && holder.after() <= own.after();
    }

    /** The row, leased to the holder for the timestamps up to {@code from + millis}. */
    private static Row held(Row row, String holder, long from, long millis, long databaseNow) {
        boolean unchanged = holder.equals(row.details())
                && row.highWater() >= from + millis
                && Math.abs(databaseNow + millis - row.expiresAt()) <= millis / NEGLIGIBLE;
        return unchanged
                ? row
                : new Row(
                        row.key(),
                        Math.max(row.highWater(), from + millis),
                        row.version() + 1,
                        null,
                        databaseNow + millis,
                        holder);
    }

    private static CounterKey key(RowKind kind, String scope, int worker) {
        return kind.key(scope, "worker " + worker);
    }
}
