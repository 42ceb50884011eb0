package dev.numerator.internal.engine;

import static java.util.stream.Collectors.toMap;

import dev.numerator.Sequence;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceGenerator;
import dev.numerator.SequenceMonitor;
import dev.numerator.internal.definition.CompiledCatalog;
import dev.numerator.internal.definition.CompiledSequence;
import dev.numerator.internal.definition.LayoutSettings;
import dev.numerator.internal.definition.RecordedDefinition;
import dev.numerator.internal.metrics.MetricsRegistry;
import dev.numerator.internal.schedule.Lifecycle;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.schedule.StoreScheduler;
import dev.numerator.internal.segment.CounterCache;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.internal.snowflake.Layout;
import dev.numerator.internal.snowflake.SharedLayout;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.GaplessStore;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link SequenceGenerator} of one node. It makes a handle for each name, and owns the threads, counters and leases. */
public final class SequenceEngine implements SequenceGenerator, AutoCloseable {

    private static final Duration LEASE_CHECK = Duration.ofMillis(200);
    private static final String SEGMENT = "segment";
    private static final String GAPLESS = "gapless";

    private final boolean gaplessSharesTable;
    private final CompiledCatalog catalog;
    private final NodeContext node;
    private final MetricsRegistry monitor;

    private final CounterCache counters;
    private final Map<String, SharedLayout> layouts = new HashMap<>();

    /** All declared names, and the undeclared ones that have a live counter. */
    private final HandleCache<AbstractSequence> byName = new HandleCache<>();

    /**
     * Does no I/O. The node starts with {@link #start}, or at its first call if that comes before any stop.
     *
     * @param gapless needed only if the catalog declares a gapless series
     */
    public SequenceEngine(
            RangeStore store, @Nullable GaplessStore gapless, CompiledCatalog catalog, EngineSettings settings) {
        this.catalog = catalog;
        this.gaplessSharesTable = gapless != null && gapless.sharesTable("");
        this.monitor =
                new MetricsRegistry(catalog.declared().stream().collect(toMap(each -> each.name, each -> each.type)));
        StoreScheduler scheduler = new StoreScheduler(store, settings.timeout());
        List<Definition> definitions = new ArrayList<>();
        Lifecycle lifecycle = new Lifecycle(() -> {
            store.verify(definitions);
            if (gapless != null) {
                gapless.verify();
            }
        });
        this.node =
                new NodeContext(store, scheduler, lifecycle, settings.clock(), settings.reserve(), monitor::metrics);
        this.counters = new CounterCache(node, settings.maxCounters());
        try {
            for (CompiledSequence sequence : catalog.declared()) {
                AbstractSequence root = switch (sequence.type) {
                    case SEGMENT -> segment(sequence);
                    case GAPLESS -> gapless(sequence, gapless);
                    case SNOWFLAKE -> snowflake(sequence);
                };
                definitions.add(root.definition());
                // Callers mostly pass a literal, which then matches without a comparison of characters.
                byName.put(sequence.name.intern(), root);
            }
            if (!layouts.isEmpty()) {
                scheduler.every(LEASE_CHECK, () -> layouts.values().forEach(SharedLayout::renewLeases));
            }
        } catch (RuntimeException e) {
            scheduler.close();
            throw e;
        }
    }

    @Override
    public long nextLong(String name) {
        return handle(name).nextLong();
    }

    @Override
    public String next(String name, int length) {
        return handle(name).nextPadded(length, node);
    }

    @Override
    public String next(String name) {
        return handle(name).next();
    }

    @Override
    public Sequence sequence(String name) {
        return handle(name);
    }

    /** The state and figures of this node's sequences. */
    public SequenceMonitor monitor() {
        return monitor;
    }

    /** A counter from which an id server reserves for a client: under the client's definition, or else this node's own. */
    public LentCounter lend(CounterKey key, @Nullable Definition definition, LentCounter.Bounds bounds) {
        return counters.lend(
                key, definition != null ? definition : handle(key.name()).definition(), bounds);
    }

    /** Whether no call to the store is queued or running. */
    public boolean isQuiet() {
        return node.scheduler().isQuiet();
    }

    private AbstractSequence handle(String name) {
        AbstractSequence handle = name == null ? null : byName.get(name);
        return handle != null ? handle : segment(catalog.get(name));
    }

    private AbstractSequence segment(CompiledSequence sequence) {
        // A name may change from gapless back to segment only if both types use the same rows.
        List<String> same = gaplessSharesTable ? List.of(GAPLESS) : List.of();
        RecordedDefinition definition = new RecordedDefinition(sequence.name, SEGMENT, same, sequence.format.spec);
        HandleCache<AbstractSequence> cache = sequence.declared ? new HandleCache<>() : byName;
        SegmentHandles handles = new SegmentHandles(sequence, definition, counters, node, cache);
        return new SegmentSequence(handles, sequence.noValues(), null);
    }

    private AbstractSequence gapless(CompiledSequence sequence, @Nullable GaplessStore gapless) {
        if (gapless == null) {
            throw SequenceConfigurationException.of(
                    sequence.name,
                    "type",
                    GAPLESS,
                    "needs the database in which the caller's transactions run, and there is none",
                    "Give the application a DataSource, or use type: segment");
        }
        String place = gapless.place(sequence.name);
        RecordedDefinition definition = new RecordedDefinition(
                sequence.name,
                place.isEmpty() ? GAPLESS : GAPLESS + ":" + place,
                gapless.sharesTable(place) ? List.of(SEGMENT) : List.of(),
                sequence.format.spec);
        GaplessSequence.Series series = new GaplessSequence.Series(gapless, definition, node);
        return new GaplessSequence(sequence, series, sequence.noValues(), null);
    }

    private AbstractSequence snowflake(CompiledSequence sequence) {
        Layout layout = sequence.layout();
        LayoutSettings.checkCovers(sequence.name, layout, node.clock().instant());
        RecordedDefinition definition = new RecordedDefinition(
                sequence.name, RecordedDefinition.SNOWFLAKE + layout.text(), List.of(), sequence.format.spec);
        SharedLayout shared = layouts.computeIfAbsent(
                layout.text(), text -> new SharedLayout(Objects.requireNonNull(catalog.layout(text)), node));
        return new SnowflakeSequence(sequence, definition, shared.add(definition), sequence.noValues());
    }

    /**
     * Lets the node hold ranges and leases. The first start connects, and compares the catalog with the definitions that the
     * store has recorded.
     */
    public void start() {
        node.lifecycle().start();
    }

    /**
     * Gives unused numbers back and frees the workers, for up to the timeout. Until {@link #start}, the node holds neither:
     * each call reserves what it returns. So a copy of the stopped process, as from a checkpoint, repeats nothing.
     */
    public void stop() {
        node.lifecycle().stop();
        node.scheduler().drain(node.scheduler().deadline(), this::giveBackAll);
    }

    public boolean isRunning() {
        return node.lifecycle().isRunning();
    }

    /** Stops issuing for good, gives unused numbers back for up to the timeout, and ends the node's threads. */
    @Override
    public void close() {
        node.lifecycle().close();
        node.scheduler().close(this::giveBackAll);
    }

    private void giveBackAll() {
        layouts.values().forEach(SharedLayout::release);
        counters.retireAll();
    }
}
