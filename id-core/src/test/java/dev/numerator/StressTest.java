package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.SequenceStatus.State;
import dev.numerator.internal.table.MultiDatabaseStore;
import dev.numerator.internal.table.TableStore;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three small nodes meet every kind of trouble at once, except a restore. The seed picks the settings and the events, and
 * the threads interleave freely. For a longer run, set {@code -Dstress.seeds=100}.
 */
class StressTest extends TenantsTest {

    private static final int TENANTS = 150;
    private static final int EVENTS = 250;

    private final List<MemoryRows> databases = new ArrayList<>(List.of(rows));
    private final Set<String> issued = ConcurrentHashMap.newKeySet();
    private volatile double failureRate;
    private volatile boolean over;

    static LongStream seeds() {
        long first = Long.getLong("stress.first", 0);
        return LongStream.range(first, first + Long.getLong("stress.seeds", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noValueRepeatsOrFallsAndEveryNodeRecovers(long seed) throws Exception {
        // Neighbouring seeds would begin with similar values.
        Random random = new Random(new Random(seed).nextLong());
        if (seed % 3 == 2) {
            databases.add(new MemoryRows(clock));
        }
        clock.set("2027-01-02T23:40:00Z");
        List<Numerator> nodes = List.of(node(random), node(random), node(random));
        for (MemoryRows database : databases) {
            database.hasLocks = random.nextBoolean();
            Runnable trouble = trouble(new Random(random.nextLong()));
            database.beforeBegin = trouble;
            database.afterRead = trouble;
            database.afterCommit = trouble;
        }
        List<Future<?>> threads = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            Numerator node = nodes.get(i % nodes.size());
            Random own = new Random(random.nextLong());
            threads.add(callers.submit(() -> keepCalling(node, own)));
        }

        for (int i = 0; i < EVENTS; i++) {
            disturb(nodes.get(random.nextInt(nodes.size())), random);
            clock.advance(Duration.ofMinutes(40).dividedBy(EVENTS));
            latency(Duration.ofMillis(1)).run();
        }
        over = true;
        for (Future<?> thread : threads) {
            thread.get();
        }

        failureRate = 0;
        databases.forEach(database -> database.locked.clear());
        for (Numerator node : nodes) {
            node.start();
            until(() -> IntStream.range(0, TENANTS).allMatch(i -> serves(node, i)));
            until(() ->
                    node.engine.isQuiet() && node.monitor().statuses().stream().allMatch(StressTest::isReady));
        }
        nodes.forEach(Numerator::stop);
        int calls = rows.calls.get();
        for (Numerator node : nodes) {
            assertThat(node.engine.isQuiet()).isTrue();
            assertThat(node.monitor().statuses()).allMatch(status -> status.counters() == 0);
        }
        for (MemoryRows database : databases) {
            assertThat(database.table.values()).allMatch(row -> row.suspendedThrough() == null);
        }
        assertThat(rows.calls.get()).as("calls to the store after the stop").isEqualTo(calls);
    }

    private Numerator node(Random random) {
        SequenceDefinition order = pattern("order", "{tenant}{date:yyyyMMdd}-{seq:9}");
        SequenceDefinition id = SequenceDefinition.named("id").maxStep(random.nextBoolean() ? 1L : 1000L);
        var store = databases.size() == 1 ? new TableStore(rows) : new MultiDatabaseStore(databases, false);
        return start(new Numerator.Builder(store, SequenceCatalog.of(ZoneOffset.UTC, List.of(order, id)))
                .clock(clock)
                .maxCounters(100)
                .reserve(Duration.ofMinutes(random.nextInt(3) * 5L))
                .timeout(Duration.ofMillis(200)));
    }

    private Runnable trouble(Random random) {
        return () -> {
            LockSupport.parkNanos(random.nextInt(4) == 0 ? random.nextInt(200_000) : 0);
            if (random.nextDouble() < failureRate) {
                throw random.nextInt(5) == 0
                        ? new SequenceLockException(null, "A row is locked.", null)
                        : new IllegalStateException("connection reset");
            }
        };
    }

    private void disturb(Numerator node, Random random) {
        MemoryRows database = databases.get(random.nextInt(databases.size()));
        switch (random.nextInt(30)) {
            case 0, 1, 2 -> failureRate = 0;
            case 3, 4 -> failureRate = 0.05;
            case 5 -> failureRate = random.nextBoolean() ? 0.3 : 1;
            case 6 -> {
                List<CounterKey> keys = List.copyOf(database.table.keySet());
                keys.stream().filter(key -> random.nextInt(8) == 0).forEach(database.locked::add);
            }
            case 7, 8, 9, 10 -> database.locked.clear();
            case 11 -> node.stop();
            case 12, 13, 14, 15 -> node.start();
            default -> assertThat(node.monitor().statuses()).noneMatch(status -> status.state() == State.SUSPENDED);
        }
    }

    private void keepCalling(Numerator node, Random random) {
        Map<String, Long> last = new HashMap<>();
        while (!over) {
            Sequence sequence = tenant(node, random.nextInt(random.nextBoolean() ? 3 : TENANTS));
            try {
                switch (random.nextInt(20)) {
                    case 0 -> {
                        long above = last.getOrDefault("id", 0L) + random.nextInt(50);
                        node.sequence("id").advanceTo(above);
                        last.put("id", above);
                    }
                    case 1 -> note(last, "id-" + node.next("id", 7 + random.nextInt(3)));
                    case 2, 3, 4 -> note(last, "id-" + node.nextLong("id"));
                    case 5, 6 -> sequence.nextBatch(1 + random.nextInt(20)).forEach(serial -> note(last, serial));
                    default -> note(last, sequence.next());
                }
            } catch (SequenceUnavailableException e) {
                // The store may be down for longer than the timeout. Any other failure ends the test.
            }
            LockSupport.parkNanos(random.nextInt(100_000));
        }
    }

    private void note(Map<String, Long> last, String serial) {
        String counter = serial.substring(0, serial.lastIndexOf('-'));
        assertThat(issued.add(counter + "-" + value(serial)))
                .as("%s is new", serial)
                .isTrue();
        assertThat(value(serial)).as(serial).isGreaterThan(last.getOrDefault(counter, 0L));
        last.put(counter, value(serial));
    }

    private boolean serves(Numerator node, int tenant) {
        try {
            note(new HashMap<>(), tenant(node, tenant).next());
            return true;
        } catch (SequenceUnavailableException e) {
            return false;
        }
    }

    private static boolean isReady(SequenceStatus status) {
        return status.state() == State.READY;
    }
}
