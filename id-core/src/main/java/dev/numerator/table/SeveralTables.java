package dev.numerator.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Definition;
import dev.numerator.store.Failover;
import dev.numerator.store.Lease;
import dev.numerator.store.LeaseRequest;
import dev.numerator.store.Range;
import dev.numerator.store.RangeRequest;
import dev.numerator.store.RangeSource;
import dev.numerator.store.RangeStore;
import dev.numerator.store.RowStore;
import dev.numerator.store.WorkerStore;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Several databases, any one of which is enough. Of n, the one at index i owns the values and workers that are i modulo n,
 * so they cannot repeat each other and need no coordination.
 */
public final class SeveralTables implements RangeStore, WorkerStore {

    /** The most databases in a list. */
    public static final int MAX_DATABASES = 16;

    private final List<TableStore> tables;
    private final Failover failover;
    private final Cache<String, String> announced =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    /** Where evicted counters stopped, so that their successors go on above that in any database. */
    private final Cache<CounterKey, Long> reached =
            Caffeine.newBuilder().maximumSize(200_000).executor(Runnable::run).build();

    /**
     * Checks each database's class, and assigns the classes if the list is new.
     *
     * @param split whether the first database may be one that has been in use alone
     */
    public SeveralTables(List<? extends RowStore> stores, boolean split) {
        if (stores.size() < 2 || stores.size() > MAX_DATABASES) {
            throw new SequenceConfigurationException(
                    null,
                    ResidueClass.PROPERTY,
                    null,
                    "lists " + stores.size() + " databases",
                    "List 2 to " + MAX_DATABASES + ", or use numerator.datasource for one");
        }
        new Split(stores, split).ensure();
        this.tables = IntStream.range(0, stores.size())
                .mapToObj(i -> new TableStore(stores.get(i), new ResidueClass(stores.size(), i)))
                .toList();
        this.failover = new Failover(stores.size());
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        onAllThatAnswer(tables, table -> table.verify(definitions));
    }

    /** Records it in every database that answers, so that it is known to a node that reaches only one of them. */
    @Override
    public void record(Definition definition) {
        if (!definition.text().equals(announced.getIfPresent(definition.name()))) {
            onAllThatAnswer(tables, table -> table.record(definition));
            announced.put(definition.name(), definition.text());
        }
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        List<RangeSource> sources =
                tables.stream().map(table -> table.open(key, definition)).toList();
        return new RangeSource() {
            @Override
            public Range reserve(RangeRequest request) {
                record(definition);
                RangeRequest rising = request.withFloor(Objects.requireNonNullElse(reached.getIfPresent(key), -1L));
                Range range = failover.call(i -> sources.get(i).reserve(rising));
                if (range.count() > 0) {
                    reached.put(key, range.last());
                }
                return range;
            }

            /** Needs every database: one that missed it would later issue below the value. */
            @Override
            public void advanceTo(long value) {
                sources.forEach(source -> source.advanceTo(value));
            }

            @Override
            public void giveBack(long lastUsed) {
                onAllThatAnswer(sources, source -> source.giveBack(lastUsed));
            }
        };
    }

    @Override
    public WorkerStore workers() {
        return this;
    }

    @Override
    public Lease lease(Definition definition, LeaseRequest request) {
        record(definition);
        try {
            return failover.call(i -> {
                try {
                    return tables.get(i).workers().lease(definition, request);
                } catch (SequenceExhaustedException full) {
                    throw new ClassIsFull(full);
                }
            });
        } catch (ClassIsFull e) {
            throw e.refusal;
        }
    }

    /** No refusal yet: another database may have a free worker. */
    private static final class ClassIsFull extends RuntimeException {

        private static final long serialVersionUID = 1L;

        final SequenceExhaustedException refusal;

        ClassIsFull(SequenceExhaustedException refusal) {
            this.refusal = refusal;
        }
    }

    /** A worker whose database is down counts as lost, so the node leases one elsewhere. */
    @Override
    public Optional<Lease> renew(Lease lease, long now, long millis) {
        try {
            return owner(lease).renew(lease, now, millis);
        } catch (RuntimeException e) {
            if (SequenceException.isRefusal(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public void release(Lease lease, long lastUsed) {
        owner(lease).release(lease, lastUsed);
    }

    private WorkerStore owner(Lease lease) {
        return tables.get(lease.worker() % tables.size()).workers();
    }

    private static <T> void onAllThatAnswer(List<T> targets, Consumer<T> action) {
        int failures = 0;
        for (T target : targets) {
            try {
                action.accept(target);
            } catch (RuntimeException e) {
                if (SequenceException.isRefusal(e) || ++failures == targets.size()) {
                    throw e;
                }
            }
        }
    }
}
