package dev.numerator.internal.engine;

import dev.numerator.internal.definition.CompiledSequence;
import dev.numerator.internal.definition.RecordedDefinition;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.segment.Counter;
import dev.numerator.internal.segment.CounterCache;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the handles of one segment sequence share. Its cache lets {@code with("tenant", "acme")} find that tenant's handle
 * without allocating. A handle is cached only while its counter is live, so {@code max-counters} bounds this cache too.
 *
 * @param cache for a declared sequence, keyed by the variables' values; for an undeclared one, the engine's map of names
 */
record SegmentHandles(
        CompiledSequence sequence,
        RecordedDefinition definition,
        CounterCache counters,
        NodeContext node,
        HandleCache<AbstractSequence> cache) {

    static Object cacheKey(@Nullable String[] values) {
        String only = values.length == 1 ? values[0] : null;
        return only != null ? only : Arrays.asList(values);
    }

    Counter counter(CounterKey key, @Nullable Counter previous) {
        return counters.get(key, definition, sequence.ranges, previous);
    }

    void prepare(CounterKey key, Counter current, Duration lead) {
        counters.prepare(key, definition, sequence.ranges, current, lead);
    }

    /** Caches a handle that has just begun to use the counter. */
    void remember(SegmentSequence handle, Counter counter) {
        Object key = sequence.declared ? cacheKey(handle.values) : sequence.name;
        cache.put(key, handle);
        counter.whenRetired(() -> cache.removeIf(key, cached -> !((SegmentSequence) cached).hasLiveCounter()));
    }
}
