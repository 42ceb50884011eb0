package dev.numerator.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.connection.Failover;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Lease;
import dev.numerator.internal.spi.LeaseRequest;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.internal.table.DefinitionHistory.Rejections;
import dev.numerator.store.CounterKey;
import dev.numerator.store.RowStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A store over several databases, any one of which is enough. Each owns a {@link ResidueClass}: with two, one has the even
 * values and workers, and one the odd. So they cannot repeat each other, and need no coordination.
 */
public final class MultiDatabaseStore implements RangeStore, WorkerStore {

    /** The most databases in a list. */
    private static final int MAX_DATABASES = 16;

    private record Line(String name, String text) {
        static Line of(Definition definition) {
            return new Line(definition.name(), definition.text());
        }
    }

    private final List<TableStore> tables;
    private final Failover failover;
    /** The split that is still to be checked or made; null once it is done. */
    private @Nullable DatabasePartitioner pending;

    /** Whether a definition has reached every database. One that has not is sent again after a minute. */
    private final Cache<Line, Boolean> announced = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfter(Expiry.writing((Line line, Boolean all) -> all ? Duration.ofDays(1) : Duration.ofMinutes(1)))
            .executor(Runnable::run)
            .build();

    /** Where evicted counters stopped, so that their successors go on above that in any database. */
    private final HighWaterMarks<CounterKey> reached = new HighWaterMarks<>();

    /**
     * Does no I/O. The first {@link #verify} checks each database's class, and assigns the classes if the list is new.
     *
     * @param split whether the first database may be one that has been in use alone
     */
    public MultiDatabaseStore(List<? extends RowStore> stores, boolean split) {
        if (stores.size() < 2 || stores.size() > MAX_DATABASES) {
            throw new SequenceConfigurationException(
                    null,
                    ResidueClass.PROPERTY,
                    null,
                    "lists " + stores.size() + " databases",
                    "List 2 to " + MAX_DATABASES + ", or use numerator.datasource for one");
        }
        this.pending = new DatabasePartitioner(stores, split);
        this.tables = IntStream.range(0, stores.size())
                .mapToObj(i -> new TableStore(stores.get(i), new ResidueClass(stores.size(), i)))
                .toList();
        this.failover = new Failover(stores.size());
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        ensureSplit();
        verifyInAllThatAnswer(definitions, Rejections.THROW);
    }

    private synchronized void ensureSplit() {
        if (pending != null) {
            pending.ensure();
            pending = null;
        }
    }

    /** A changed definition needs every database, as one that is down may know an earlier one that the others missed. */
    private void verifyInAllThatAnswer(Collection<? extends Definition> definitions, Rejections rejections) {
        List<Map<String, List<String>>> histories =
                failover.callAll(i -> tables.get(i).historyOf(definitions, rejections));
        for (Definition definition : definitions) {
            List<String> lines = histories.stream()
                    .flatMap(history -> history.getOrDefault(definition.name(), List.of()).stream())
                    .toList();
            if (histories.size() < tables.size() && definition.isChangeOf(lines)) {
                String problem = "its settings have changed, and one of " + ResidueClass.PROPERTY
                        + " does not answer, so they cannot be compared with all earlier ones. Keep the earlier settings until every database answers.";
                rejections.add(definition, new SequenceUnavailableException(definition.name(), problem, null));
            }
        }
    }

    /** Records it in every database that answers, so that it is known to a node that reaches only one of them. */
    @Override
    public void record(Definition definition) {
        if (announced.getIfPresent(Line.of(definition)) == null) {
            verifyInAllThatAnswer(List.of(definition), Rejections.THROW);
            int reached = inAllThatAnswer(i -> tables.get(i).record(definition));
            announced.put(Line.of(definition), reached == tables.size());
        }
    }

    /** As {@link #record}, for a round: it waits for no lock, and returns the outcome for each line that it left out. */
    private Map<Line, Outcome> tryRecord(List<Operation> operations) {
        Map<Line, Definition> unknown = new HashMap<>();
        operations.stream()
                .filter(each -> each.request() != null)
                .map(each -> ((Source) each.source()).definition)
                .forEach(definition -> unknown.put(Line.of(definition), definition));
        unknown.keySet().removeIf(line -> announced.getIfPresent(line) != null);
        Map<Line, Outcome> unrecorded = new HashMap<>();
        if (!unknown.isEmpty()) {
            verifyInAllThatAnswer(
                    unknown.values(),
                    (definition, e) -> unrecorded.putIfAbsent(Line.of(definition), new Outcome.Failed(e)));
            unknown.keySet().removeAll(unrecorded.keySet());
            int reached = inAllThatAnswer(i -> {
                tables.get(i)
                        .history
                        .tryRecord(List.copyOf(unknown.values()))
                        .forEach((definition, outcome) -> unrecorded.put(Line.of(definition), outcome));
                unknown.keySet().removeAll(unrecorded.keySet());
            });
            unknown.keySet().forEach(line -> announced.put(line, reached == tables.size()));
        }
        return unrecorded;
    }

    @Override
    public void claim(CounterKey key, Definition definition, long tableId) {
        record(definition);
        inAllThatAnswer(i -> tables.get(i).claim(key, definition, tableId));
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        return new Source(key, definition);
    }

    /** The reservations go to one database, and the give-backs to all. */
    @Override
    public List<Outcome> run(List<Operation> operations) {
        List<Operation> giveBacks =
                operations.stream().filter(each -> each.request() == null).toList();
        if (!giveBacks.isEmpty()) {
            inAllThatAnswer(i -> runIn(i, giveBacks));
        }
        Map<Line, Outcome> unrecorded = tryRecord(operations);
        Function<Operation, Optional<Outcome>> settled = each -> Optional.ofNullable(
                each.request() == null
                        ? Outcome.Plain.GIVEN_BACK
                        : unrecorded.get(Line.of(((Source) each.source()).definition)));
        List<Operation> open = operations.stream()
                .filter(each -> settled.apply(each).isEmpty())
                .toList();
        Iterator<Outcome> reserved =
                (open.isEmpty() ? List.<Outcome>of() : failover.call(i -> runIn(i, open))).iterator();
        return operations.stream()
                .map(each -> settled.apply(each).orElseGet(reserved::next))
                .toList();
    }

    private List<Outcome> runIn(int database, List<Operation> operations) {
        List<Outcome> outcomes = tables.get(database)
                .run(operations.stream()
                        .map(each -> ((Source) each.source()).in(database, each))
                        .toList());
        for (int i = 0; i < outcomes.size(); i++) {
            ((Source) operations.get(i).source()).note(database, outcomes.get(i));
        }
        return outcomes;
    }

    /** One counter, which has a row in each database. */
    private final class Source implements RangeSource {

        private final CounterKey key;
        private final Definition definition;
        private final List<RangeSource> sources;
        private volatile long width = Long.MAX_VALUE;

        Source(CounterKey key, Definition definition) {
            this.key = key;
            this.definition = definition;
            this.sources =
                    tables.stream().map(table -> table.open(key, definition)).toList();
        }

        /** The operation for one database. Its range must lie above those that came from the others. */
        Operation in(int database, Operation operation) {
            RangeRequest request = operation.request();
            return request == null
                    ? operation.on(sources.get(database))
                    : Operation.reserve(sources.get(database), request.withFloor(reached.get(key)));
        }

        Outcome note(int database, Outcome outcome) {
            if (outcome instanceof Outcome.Reserved reserved) {
                width = sources.get(database).width();
                if (reserved.range().count() > 0) {
                    reached.raise(key, reserved.range().last());
                }
            }
            return outcome;
        }

        @Override
        public Range reserve(RangeRequest request) {
            record(definition);
            Operation operation = Operation.reserve(this, request);
            return ((Outcome.Reserved)
                            failover.call(i -> note(i, in(i, operation).runAlone())))
                    .range();
        }

        /** Needs every database: one that missed it would later issue below the value. */
        @Override
        public void advanceTo(long value) {
            sources.forEach(source -> source.advanceTo(value));
        }

        @Override
        public void giveBack(long lastUsed) {
            inAllThatAnswer(i -> sources.get(i).giveBack(lastUsed));
        }

        @Override
        public long width() {
            return width;
        }
    }

    @Override
    public WorkerStore workers() {
        return this;
    }

    @Override
    public Lease lease(Definition definition, LeaseRequest request) {
        record(definition);
        // If one database has no free worker, another may have one.
        return failover.call(
                i -> tables.get(i).workers().lease(definition, request),
                e -> SequenceException.isRefusal(e) && !(e instanceof SequenceExhaustedException));
    }

    /** A worker whose database is down counts as lost if another one answers, so the node leases one there. */
    @Override
    public Optional<Lease> renew(Lease lease, long now, long millis) {
        try {
            return owner(lease).renew(lease, now, millis);
        } catch (RuntimeException e) {
            if (SequenceException.isRefusal(e)) {
                throw e;
            }
            List<TableStore> others = new ArrayList<>(tables);
            others.remove(lease.worker() % tables.size());
            new Failover(others.size()).call(i -> others.get(i).historyOf(List.of(), Rejections.THROW));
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

    /** Returns how many answered. */
    private int inAllThatAnswer(IntConsumer action) {
        return failover.callAll(i -> {
                    action.accept(i);
                    return true;
                })
                .size();
    }
}
