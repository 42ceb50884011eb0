package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.numerator.SequenceStatus.State;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest extends NodeTest {

    private static SequenceStatus status(Numerator node, String name) {
        return node.monitor().status(name).orElseThrow();
    }

    /** The clock moves a second per batch, and the store keeps up with it until it fails. */
    @ParameterizedTest
    @CsvSource({"0, 60, 128", "0, 61, 128", "0, 95, 128", "3600, 60, 128", "0, 600, 600", "0, 731, 600", "0, 2500, 600"
    })
    void theReserveCoversAnOutage(int idleSeconds, int steadySeconds, int coveredSeconds) {
        Numerator node = start(builder().timeout(Duration.ofMillis(300)));
        Sequence id = node.sequence("id");
        id.nextLong();
        clock.advance(Duration.ofSeconds(idleSeconds));
        for (int second = 0; second < steadySeconds; second++) {
            clock.advance(Duration.ofSeconds(1));
            id.nextLongs(1000);
            until(node.engine::isQuiet);
        }
        rows.beforeBegin = REFUSE;
        long waits = status(node, "id").waits();
        for (int second = 0; second < coveredSeconds; second++) {
            clock.advance(Duration.ofSeconds(1));
            id.nextLongs(1000);
        }
        assertThat(status(node, "id").waits()).isEqualTo(waits);
        // It never held more than 1.35 times the reserve.
        assertThat(status(node, "id").held()).isLessThan(820_000 - coveredSeconds * 1000L);
    }

    @Test
    void aFailedPrefetchResumesByItself() {
        Numerator node = node();
        node.nextLong("id");
        rows.beforeBegin = REFUSE;
        node.sequence("id").nextLongs(50);
        until(() -> status(node, "id").state() == State.ON_RESERVE);
        assertThat(status(node, "id").problem()).contains("connection refused");
        rows.beforeBegin = () -> {};
        until(() -> status(node, "id").state() == State.READY);
        assertThat(status(node, "id").held()).isGreaterThan(100);
        assertThat(status(node, "id").waits()).isEqualTo(1);
    }

    @Test
    void nothingIsIssuedFromAReservationWhoseOutcomeIsUnknown() {
        Numerator node = start(builder(SequenceDefinition.named("id").step(10L)).timeout(Duration.ofMillis(1500)));
        AtomicInteger lost = new AtomicInteger();
        rows.afterCommit = () -> {
            if (lost.incrementAndGet() <= 3) {
                REFUSE.run();
            }
        };
        assertThat(node.nextLong("id")).isEqualTo(31);
        assertThat(status(node, "id").failures()).isEqualTo(3);
    }

    @Test
    void retriesBackOff() {
        Numerator node = start(builder().timeout(Duration.ofSeconds(20)));
        List<Long> attempts = new CopyOnWriteArrayList<>();
        rows.beforeBegin = () -> {
            attempts.add(System.nanoTime());
            if (attempts.size() <= 6) {
                REFUSE.run();
            }
        };

        assertThat(node.nextLong("id")).isOne();

        assertThat(status(node, "id").failures()).isEqualTo(6);
        // Only the least pause is checked: a busy machine may lengthen any.
        for (int failure = 0; failure < 6; failure++) {
            assertThat(Duration.ofNanos(attempts.get(failure + 1) - attempts.get(failure)))
                    .isGreaterThanOrEqualTo(Duration.ofMillis(5L << failure));
        }
    }

    @Test
    void aCallWithNothingInStockFailsAtItsTimeout() {
        Numerator node = start(builder().timeout(Duration.ofMillis(400)));
        rows.beforeBegin = REFUSE;
        assertThatThrownBy(() -> node.nextLong("id")).isInstanceOf(SequenceUnavailableException.class);
        assertThat(status(node, "id").failures()).isBetween(1L, 25L);
        assertThat(status(node, "id").state()).isEqualTo(State.UNAVAILABLE);
    }

    @Test
    void logsTheStartAndTheEndOnceEach() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                lines.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger logger = Logger.getLogger("dev.numerator");
        logger.addHandler(handler);
        try {
            Numerator node = node();
            List<String> names = List.of("a", "b", "c", "d");
            names.forEach(node::nextLong);
            rows.beforeBegin = REFUSE;
            names.forEach(name -> node.sequence(name).nextLongs(50));
            until(() -> names.stream().allMatch(name -> status(node, name).failures() >= 3));
            rows.beforeBegin = () -> {};
            until(() -> lines.size() >= 2 && node.engine.isQuiet());
            assertThat(lines).map(line -> line.substring(0, 12)).containsExactly("Outage began", "Outage ended");
        } finally {
            logger.removeHandler(handler);
        }
    }

    @Test
    void anInterruptedCallerGetsAnErrorAndKeepsItsFlag() {
        Numerator node = node();
        CountDownLatch release = new CountDownLatch(1);
        rows.beforeBegin = waitFor(release, Duration.ofSeconds(10));
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> node.nextLong("id"))
                .isInstanceOf(SequenceUnavailableException.class)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
        release.countDown();
        assertThat(node.nextLong("id")).isEqualTo(1);
    }

    @Test
    void anOutageAtMidnightIsSurvivedAndIdleCountersReserveNothing() {
        Numerator node = start(builder(pattern("order", "{shop}-{date:yyyyMMdd}-{seq:9}")));
        Sequence busy = node.sequence("order").with("shop", "busy");
        node.sequence("order").with("shop", "idle").next();
        clock.set("2027-01-02T23:31:00Z");
        for (int second = 0; second <= 19 * 60; second++) {
            clock.advance(Duration.ofSeconds(1));
            busy.nextBatch(10);
            until(node.engine::isQuiet);
            assertThat(second > 15 * 60 - 2 || tomorrow().isEmpty()).isTrue();
        }
        until(() -> !tomorrow().isEmpty() && node.engine.isQuiet());
        assertThat(tomorrow()).containsExactly("shop=busy");
        rows.beforeBegin = REFUSE;
        clock.set("2027-01-03T00:00:00Z");
        assertThat(busy.nextBatch(10 * 600)).startsWith("busy-20270103-000000001");
    }

    @Test
    void preparingTheNextPeriodIsSpreadOverTime() {
        Numerator node = node(pattern("order", "{shop}-{date:yyyyMMdd}-{seq:9}"));
        clock.set("2027-01-02T23:48:00Z");
        for (int shop = 0; shop < 200; shop++) {
            node.sequence("order").with("shop", "s" + shop).next();
        }
        until(node.engine::isQuiet);
        assertThat(tomorrow()).hasSizeBetween(40, 160);
    }

    private List<String> tomorrow() {
        return rows.table.keySet().stream()
                .filter(key -> key.period().equals("2027-01-03"))
                .map(key -> key.scope())
                .toList();
    }

    @Test
    void abandonedReservationsForAClientHoldOnlyOneThread() {
        Numerator node = start(builder().timeout(Duration.ofMillis(100)));
        LentCounter.Bounds bounds = new LentCounter.Bounds(1, 1_000_000, true);
        LentCounter stuck = node.engine.lend(new CounterKey("stuck", "", ""), null, bounds);
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger threads = new AtomicInteger();
        LongSupplier size = () -> {
            threads.incrementAndGet();
            waitFor(release, Duration.ofSeconds(20)).run();
            return 10;
        };

        for (int call = 0; call < 3; call++) {
            assertThatThrownBy(() -> stuck.reserveWithRetries(size)).isInstanceOf(SequenceUnavailableException.class);
        }

        int held = threads.get();
        release.countDown();
        assertThat(held).isLessThanOrEqualTo(1);
        await().ignoreExceptions().until(() -> stuck.reserveWithRetries(size).count() > 0);
    }
}
