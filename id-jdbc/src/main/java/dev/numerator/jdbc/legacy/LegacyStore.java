package dev.numerator.jdbc.legacy;

import static dev.numerator.jdbc.legacy.MigrationGuard.counterKey;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.jdbc.JdbcRowStore;
import dev.numerator.jdbc.dialect.Failures;
import dev.numerator.store.CounterKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Numerator's store, in databases that may also hold another generator's table. While that table is shared, it holds the
 * plain counters. Each takeover that the databases record is honoured, whether or not this node has the setting.
 */
public final class LegacyStore implements RangeStore {

    private static final Log LOG = LogFactory.getLog("dev.numerator");

    /** How the stored definition of a gapless series begins. */
    private static final String GAPLESS = "source=gapless";

    private final RangeStore ours;
    private final DatabaseList databases;
    private final @Nullable LegacyCounters shared;
    private final List<String> ownNames;
    private final @Nullable TakenOverTable takeover;
    private final TakenOverTables takenOver;
    private boolean started;

    /**
     * Does no I/O.
     *
     * @param stores the databases of {@code ours}
     * @param ownNames the names that stay in our table while the other one is shared
     * @param takeover the table to take over at start-up, unless that has been done
     */
    public LegacyStore(
            RangeStore ours,
            List<JdbcRowStore> stores,
            @Nullable LegacyTable shared,
            List<String> ownNames,
            @Nullable TakenOverTable takeover) {
        this.ours = ours;
        this.databases = new DatabaseList(stores);
        this.shared = shared == null ? null : new LegacyCounters(shared, databases);
        this.ownNames = ownNames;
        this.takeover = takeover;
        this.takenOver = new TakenOverTables(databases, takeover);
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        // This comes first, as a node that knows only some of the databases must not record a takeover.
        ours.verify(definitions);
        for (Definition definition : definitions) {
            if (shared != null && definition.text().startsWith(GAPLESS) && hasRow(shared.table, definition.name())) {
                String problem = "the name has a row in " + shared.table.name + ", so it would have two counters";
                throw SequenceConfigurationException.of(
                        definition.name(), "type", "gapless", problem, "Use type: segment, or another name");
            }
        }
        startOnce();
    }

    /** An id server verifies again for each client, which must not make or undo a takeover. */
    private synchronized void startOnce() {
        if (started) {
            return;
        }
        if (takeover != null) {
            new Takeover(takeover, databases).run();
        }
        // If sharing undoes a takeover, every old row has to stand above our values before the old generator returns.
        takenOver.load();
        takenOver.checkAll();
        if (shared != null) {
            startSharing(shared.table);
            joinAll(shared);
        }
        started = true;
    }

    /** Checks the table, and undoes its takeover: with this setting the other generator's nodes may be running again. */
    private void startSharing(LegacyTable table) {
        for (String name : ownNames) {
            if (hasRow(table, name)) {
                String problem = "has a row in " + table.name + ", so it would have two counters";
                throw LegacyTable.badSetting("own-names", name, problem, "Remove it from the list");
            }
        }
        List<Long> stages = databases.inEach((database, transaction) -> {
            table.checkColumns(transaction.jdbc());
            return table.guard.stage(transaction);
        });
        if (stages.stream().anyMatch(stage -> stage != MigrationGuard.SHARED)) {
            table.guard.enter(MigrationGuard.SHARED, databases);
            takenOver.load();
        }
    }

    private boolean hasRow(LegacyTable table, String name) {
        List<Boolean> answers = databases.inEach((database, transaction) -> {
            table.checkColumns(transaction.jdbc());
            return table.has(transaction.jdbc(), name);
        });
        return answers.contains(true);
    }

    /** A name's first use needs all of several databases, so it is not left to a moment when one may be down. */
    private void joinAll(LegacyCounters counters) {
        if (databases.size() == 1) {
            return;
        }
        LegacyTable table = counters.table;
        List<String> names = databases.inAny(transaction -> table.all(transaction.jdbc()).stream()
                .filter(row -> !counters.isJoined(transaction.read(counterKey(table.sequenceOf(row))), row))
                .map(table::sequenceOf)
                .toList());
        for (String name : names) {
            try {
                counters.join(name, -1);
            } catch (RuntimeException e) {
                LOG.warn("A row of " + table.name + " cannot be used yet: " + Failures.describe(e));
                if (!SequenceException.isRefusal(e)) {
                    return;
                }
            }
        }
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        RangeSource source = ours.open(key, definition);
        String name = key.name();
        if (!key.equals(counterKey(name))) {
            return source;
        }
        RangeSource aboveOldRows = new TakenOverRangeSource(takenOver, name, source);
        return shared == null || ownNames.contains(name)
                ? aboveOldRows
                : new Sharing(this, shared, name, definition, aboveOldRows);
    }

    /** A counter that has rows in another generator's table needs transactions of its own, and so runs alone. */
    @Override
    public List<Outcome> run(List<Operation> operations) {
        boolean oldRows = takenOver.mayExist();
        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(operations.size(), Outcome.Plain.ALONE));
        List<Integer> places = new ArrayList<>();
        List<Operation> inOurs = new ArrayList<>();
        for (int i = 0; i < operations.size(); i++) {
            Operation operation = operations.get(i);
            if (operation.source() instanceof Sharing) {
                outcomes.set(i, operation.request() == null ? Outcome.Plain.GIVEN_BACK : Outcome.Plain.ALONE);
            } else if (!(operation.source() instanceof TakenOverRangeSource plain)) {
                places.add(i);
                inOurs.add(operation);
            } else if (!oldRows || operation.request() == null) {
                places.add(i);
                inOurs.add(operation.on(plain.ours()));
            }
        }
        List<Outcome> answers = inOurs.isEmpty() ? List.of() : ours.run(inOurs);
        for (int i = 0; i < answers.size(); i++) {
            RangeSource source = operations.get(places.get(i)).source();
            outcomes.set(
                    places.get(i),
                    source instanceof TakenOverRangeSource plain ? plain.explain(answers.get(i)) : answers.get(i));
        }
        return outcomes;
    }

    /** Reserves from the shared table. After another node's takeover, it follows into our table. */
    private record Sharing(
            LegacyStore store, LegacyCounters counters, String name, Definition definition, RangeSource afterTakeover)
            implements RangeSource {
        @Override
        public synchronized Range reserve(RangeRequest request) {
            try {
                // In this order, an unknown name leaves no trace in our table.
                counters.checkExists(name);
                store.record(definition);
                return counters.reserve(name, request);
            } catch (LegacyCounters.TakenOverException e) {
                store.takenOver.loadIfMissing(counters.table);
                Range range = afterTakeover.reserve(request);
                counters.reservedAfterTakeover(name, range.count() > 0 ? range.last() : -1);
                return range;
            }
        }

        @Override
        public synchronized void advanceTo(long value) {
            try {
                counters.join(name, value);
            } catch (LegacyCounters.TakenOverException e) {
                store.takenOver.loadIfMissing(counters.table);
                afterTakeover.advanceTo(value);
            }
        }

        /** Never: other generators' nodes leave no trace by which we could tell that the end of the row is still ours. */
        @Override
        public void giveBack(long lastUsed) {}

        @Override
        public long width() {
            return afterTakeover.width();
        }
    }

    @Override
    public void record(Definition definition) {
        ours.record(definition);
    }

    @Override
    public void claim(CounterKey key, Definition definition, long tableId) {
        ours.claim(key, definition, tableId);
    }

    @Override
    public WorkerStore workers() {
        return ours.workers();
    }
}
