package dev.numerator.internal.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.spi.Definition;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The counters of a node, at most one per key. An evicted counter is retired before its key can be used again, so the
 * counter that replaces it issues higher values. Handles keep their counter, so this cache is not on the hot path.
 *
 * <p>Only counters in use count towards {@code max-counters}. Those of the next period, and of the period that has just
 * ended, stand by in a cache of their own. The two caches only decide what is evicted, so a race between them can evict
 * a counter early, but never gives a key two counters.
 */
public final class CounterCache {

    private static final Duration IDLE = Duration.ofHours(1);

    /** Calls that read the clock just before the end of a period may still be on their way. */
    private static final Duration AFTER_PERIOD = Duration.ofMinutes(1);

    private static final int LONGEST_LINGER_MILLIS = 3_000;

    private record LentKey(CounterKey key, String definition, LentCounter.Bounds bounds) {}

    private final NodeContext node;
    private final Duration idle;
    private final ConcurrentMap<CounterKey, Counter> counters = new ConcurrentHashMap<>();
    private final Cache<CounterKey, Counter> live;
    private final Cache<CounterKey, Counter> standby;
    private final Cache<LentKey, LentCounter> lent;

    public CounterCache(NodeContext node, int maxCounters) {
        this.node = node;
        this.idle = IDLE.plus(node.reserve());
        this.live = evicting(maxCounters).expireAfterAccess(idle).build();
        this.standby = evicting(2L * maxCounters)
                .expireAfter(Expiry.<CounterKey, Counter>creating((key, counter) -> idle))
                .build();
        this.lent = Caffeine.newBuilder()
                .maximumSize(maxCounters)
                .executor(Runnable::run)
                .build();
        node.scheduler().every(Duration.ofSeconds(1), this::sweep);
    }

    private static Caffeine<CounterKey, Counter> evicting(long size) {
        return Caffeine.newBuilder()
                .maximumSize(size)
                .executor(Runnable::run)
                .evictionListener(
                        (key, counter, cause) -> Objects.requireNonNull(counter).evict());
    }

    /** The key's counter. A new one starts from the demand of {@code previous}, the counter that its handle has left. */
    public Counter get(CounterKey key, Definition definition, RangeSettings settings, @Nullable Counter previous) {
        Counter counter = open(key, definition, settings, previous);
        // The previous period makes room first, so a new period evicts nobody.
        CounterKey before = previous != null ? previous.key() : counter.preparedBy;
        counter.preparedBy = null;
        Counter ended =
                before == null || before.equals(key) ? null : live.asMap().remove(before);
        if (ended != null) {
            standBy(ended, AFTER_PERIOD);
        }
        if (live.getIfPresent(key) != counter) {
            standby.invalidate(key);
            counter.keep();
            // If it has retired meanwhile, it must not push its successor out.
            live.asMap().merge(key, counter, (other, own) -> own.isRetired() ? other : own);
        }
        return counter;
    }

    /** Has the key's counter fetch for the demand of {@code current}. Its period begins after the given time. */
    public void prepare(CounterKey key, Definition definition, RangeSettings settings, Counter current, Duration lead) {
        Counter counter = open(key, definition, settings, current);
        if (live.policy().getIfPresentQuietly(key) != counter) {
            counter.preparedBy = current.key();
            standBy(counter, lead.plus(idle));
        }
        counter.prefetch();
    }

    private void standBy(Counter counter, Duration time) {
        var unused = standby.policy().expireVariably().orElseThrow().put(counter.key(), counter, time);
    }

    private Counter open(CounterKey key, Definition definition, RangeSettings settings, @Nullable Counter previous) {
        node.lifecycle().beforeCall(key.name());
        Counter counter = counters.get(key);
        if (counter == null || counter.isRetired()) {
            counter = counters.compute(
                    key,
                    (k, old) -> old != null && !old.isRetired()
                            ? old
                            : new Counter(k, node.store().open(k, definition), settings, node, this));
        }
        if (previous != null) {
            counter.inherit(previous.demand());
        }
        return counter;
    }

    /** Drops a counter that has retired. It may be called from an eviction, so the sweep takes it out of the caches. */
    void forget(Counter counter) {
        counters.remove(counter.key(), counter);
    }

    /** How many nanoseconds background work may wait for other counters to join its round: a millisecond for each. */
    long linger() {
        return TimeUnit.MILLISECONDS.toNanos(Math.max(0, Math.min(counters.size() - 1, LONGEST_LINGER_MILLIS)));
    }

    /** Opens the key's row for an id server's clients. If they find it suspended, this node's counter drops its values. */
    public LentCounter lend(CounterKey key, Definition definition, LentCounter.Bounds bounds) {
        Runnable suspendOwn = () -> Optional.ofNullable(counters.get(key)).ifPresent(Counter::suspend);
        return lent.get(
                new LentKey(key, definition.text(), bounds),
                absent -> new LentCounter(key, node.store().open(key, definition), bounds, node, suspendOwn));
    }

    /** Prepares the next periods that are due. Also tells the cache which counters are in use, as handles bypass it. */
    private void sweep() {
        long now = node.clock().millis();
        for (Counter counter : live.asMap().values()) {
            if (counter.isRetired()) {
                live.asMap().remove(counter.key(), counter);
                continue;
            }
            counter.prepareNextPeriodIfDue(now);
            if (counter.wasUsed()) {
                var unused = live.getIfPresent(counter.key());
            }
        }
        live.cleanUp();
        standby.cleanUp();
    }

    /** Gives back all that is held. Call it once the node has stopped running, so that later counters hold nothing. */
    public void retireAll() {
        counters.values().forEach(Counter::retire);
        standby.invalidateAll();
    }
}
