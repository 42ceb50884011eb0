package dev.numerator;

import dev.numerator.internal.table.RowKind;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A table in memory, whose hooks let a test hold or fail a call at an exact point. The starter runs the same rules
 * on real databases.
 */
final class MemoryRows implements RowStore {

    final Map<CounterKey, Row> table = new ConcurrentHashMap<>();
    final AtomicInteger calls = new AtomicInteger();
    final AtomicInteger commits = new AtomicInteger();
    volatile boolean hasLocks;
    volatile Runnable beforeBegin = () -> {};
    volatile Runnable afterRead = () -> {};

    /** Runs after a write of a counter, a worker or a record, but not of a definition. */
    volatile Runnable afterCommit = () -> {};

    /** Rows of another node's open transaction: nobody sees one until an insert of its key has lost to it. */
    final Map<CounterKey, Row> uncommitted = new ConcurrentHashMap<>();

    /** Rows that another transaction holds. A round passes over them, and a single write waits for them in vain. */
    final Set<CounterKey> locked = ConcurrentHashMap.newKeySet();

    /** Runs on the changes of each round, before they are written. */
    volatile Consumer<List<RowChange>> beforeRound = changes -> {};

    private final Clock clock;

    MemoryRows(Clock clock) {
        this.clock = clock;
    }

    long highWater(String name) {
        return table.get(new CounterKey(name, "", "")).highWater();
    }

    /** Has the next insert of each row that is there now lose the race to it. */
    synchronized void replayAsRace() {
        uncommitted.putAll(table);
        table.clear();
    }

    @Override
    public List<Row> read(List<CounterKey> keys) {
        return call(() -> keys.stream().map(this::row).toList(), () -> afterRead.run());
    }

    @Override
    public List<Boolean> compareAndSet(List<RowChange> changes) {
        return call(() -> changes.stream().map(this::compareAndSet).toList(), () -> {
            commits.incrementAndGet();
            if (RowKind.of(changes.get(0).before().key()) != RowKind.DEFINITIONS) {
                afterCommit.run();
            }
        });
    }

    @Override
    public List<Boolean> tryUpdate(List<CounterKey> keys, Function<List<Row>, List<RowChange>> rule) {
        List<RowChange> changes = rule.apply(keys.isEmpty() ? List.of() : read(keys));
        beforeRound.accept(changes);
        List<RowChange> free = changes.stream()
                .filter(change -> !locked.contains(change.before().key()))
                .toList();
        List<Boolean> made = free.isEmpty() ? List.of() : compareAndSet(free);
        return changes.stream()
                .map(free::indexOf)
                .map(index -> index >= 0 && made.get(index))
                .toList();
    }

    @Override
    public Optional<RowChange> updateLocked(CounterKey key, UnaryOperator<Row> rule) {
        if (locked.contains(key)) {
            NodeTest.latency(Duration.ofMillis(50)).run();
            throw new SequenceLockException(null, "A row is locked.", null);
        }
        Supplier<RowChange> update = () -> {
            RowChange change = new RowChange(row(key), rule.apply(row(key)));
            compareAndSet(change);
            return change;
        };
        return hasLocks ? Optional.of(call(update, () -> afterCommit.run())) : Optional.empty();
    }

    private boolean compareAndSet(RowChange change) {
        CounterKey key = change.before().key();
        Row winner = uncommitted.remove(key);
        if (winner != null) {
            table.put(key, winner);
        }
        Row stored = row(key);
        boolean same = stored.version() == change.before().version()
                && stored.highWater() == change.before().highWater();
        if (same) {
            table.compute(key, (k, old) -> change.after().exists() ? change.after() : null);
        }
        return same;
    }

    @Override
    public List<Row> list(List<String> prefix, CounterKey after, int limit) {
        return call(
                () -> table.values().stream()
                        .filter(row -> List.of(row.key().name(), row.key().scope())
                                .subList(0, prefix.size())
                                .equals(prefix))
                        .filter(row -> after == null || row.key().toString().compareTo(after.toString()) > 0)
                        .sorted(Comparator.comparing(row -> row.key().toString()))
                        .limit(limit)
                        .toList(),
                () -> {});
    }

    @Override
    public long now() {
        return call(clock::millis, () -> {});
    }

    @Override
    public String advanceStatement(CounterKey key, long value) {
        return "SET " + key.name() + " TO " + value;
    }

    private Row row(CounterKey key) {
        return table.getOrDefault(key, Row.absent(key));
    }

    private <T> T call(Supplier<T> operation, Runnable afterwards) {
        calls.incrementAndGet();
        beforeBegin.run();
        T result;
        synchronized (this) {
            result = operation.get();
        }
        afterwards.run();
        return result;
    }
}
