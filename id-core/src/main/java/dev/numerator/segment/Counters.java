package dev.numerator.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.numerator.background.Background;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Definition;
import dev.numerator.store.RangeStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The live counters of a node, at most one per key. An evicted counter is retired before its key can be used again, so
 * its successor's values are higher. Handles keep their counter, and so the cache is off the hot path.
 */
public final class Counters {

    private static final Duration IDLE = Duration.ofHours(1);

    private final Background background;
    private final Clock clock;
    private final long reserveMillis;
    private final RangeStore store;
    private final Cache<CounterKey, Counter> live;
    private volatile boolean closed;

    public Counters(RangeStore store, Background background, Clock clock, Duration reserve, int maxCounters) {
        this.store = store;
        this.background = background;
        this.clock = clock;
        this.reserveMillis = reserve.toMillis();
        this.live = Caffeine.newBuilder()
                .maximumSize(maxCounters)
                .expireAfterAccess(IDLE.plus(reserve))
                .executor(Runnable::run)
                .evictionListener(Counters::evicted)
                .build();
        background.every(Duration.ofSeconds(1), this::sweep);
    }

    private static void evicted(@Nullable CounterKey key, @Nullable Counter counter, RemovalCause cause) {
        if (counter != null) {
            counter.retire();
        }
    }

    /** The key's counter. A new one takes its demand from the predecessor, the counter of another period. */
    public Counter get(CounterKey key, Definition definition, Sizing sizing, @Nullable Counter predecessor) {
        Counter counter = live.get(
                key,
                k -> new Counter(
                        k, store.open(k, definition), sizing, new Planner(sizing, clock, reserveMillis), background));
        if (closed) {
            counter.retire();
            throw Background.closed(key.name());
        }
        if (predecessor != null) {
            counter.inherit(predecessor);
        }
        return counter;
    }

    private Collection<Counter> all() {
        return live.asMap().values();
    }

    /** Tells the cache which counters are in use, and prepares the next periods that are due. */
    private void sweep() {
        long now = clock.millis();
        for (Counter counter : all()) {
            counter.prepareSuccessorIfDue(now);
            if (counter.wasUsed()) {
                var unused = live.getIfPresent(counter.key());
            }
        }
        live.cleanUp();
    }

    public void close() {
        closed = true;
        all().forEach(Counter::retire);
    }
}
