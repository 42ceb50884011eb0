package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LifecycleTest extends NodeTest {

    private static final SequenceDefinition EVENT =
            SequenceDefinition.named("event").type(SequenceType.SNOWFLAKE);
    private static final SequenceDefinition UNORDERED =
            SequenceDefinition.named("unordered").ordered(false);

    private long leases() {
        return rows.table.values().stream().filter(row -> row.expiresAt() > 0).count();
    }

    @Test
    void aStoppedNodeReservesExactlyWhatItReturnsUntilItIsStarted() {
        Numerator node = node(UNORDERED);
        for (String name : List.of("id", "unordered")) {
            Sequence handle = node.sequence(name);
            handle.nextLongs(3);

            node.stop();
            assertThat(rows.highWater(name)).isEqualTo(3);
            assertThat(handle.nextLong()).isEqualTo(4);
            assertThat(node.next(name, 9)).isEqualTo("000000005");
            assertThat(handle.nextLongs(10)).endsWith(15);
            assertThat(rows.highWater(name)).isEqualTo(15);
            assertThat(node.isRunning()).isFalse();

            node.start();
            assertThat(handle.nextLong()).isEqualTo(16);
            assertThat(rows.highWater(name)).isGreaterThan(100);
        }
    }

    @Test
    void aStoppedCallReservesNoSurplusThatItWouldHaveToGiveBack() {
        Numerator node = node();
        node.nextLong("id");
        node.stop();
        List<Long> committed = new CopyOnWriteArrayList<>();
        rows.afterCommit = () -> committed.add(rows.highWater("id"));

        node.nextLong("id");
        node.sequence("id").nextLongs(10);
        until(node.engine::isQuiet);

        assertThat(committed).containsExactly(2L, 12L);
    }

    @Test
    void aStoppedNodeHoldsAWorkerOnlyDuringACall() {
        Numerator node = node(EVENT);
        List<Long> ids = new ArrayList<>(List.of(node.nextLong("event")));
        assertThat(leases()).isPositive();

        node.stop();
        for (int call = 0; call < 20; call++) {
            assertThat(leases()).isZero();
            ids.add(
                    call % 2 == 0
                            ? node.nextLong("event")
                            : node.sequence("event").nextLongs(5000)[4999]);
        }

        node.start();
        ids.add(node.nextLong("event"));
        assertThat(leases()).isPositive();
        assertThat(ids).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aStoppedNodePreparesNoNextPeriod() {
        Numerator node = node(pattern("order", "{date:yyyyMMdd}-{seq:6}"));
        node.stop();
        clock.set("2027-01-02T23:59:30Z");

        node.next("order");
        until(node.engine::isQuiet);

        assertThat(rows.table.keySet()).noneMatch(key -> key.period().equals("2027-01-03"));
    }

    @Test
    void whatArrivesAfterAStoppedCallHasGivenUpIsGivenBack() {
        Numerator node = start(builder(EVENT).timeout(Duration.ofMillis(50)));
        node.stop();
        CountDownLatch answer = new CountDownLatch(1);
        rows.afterCommit = waitFor(answer, Duration.ofSeconds(10));

        assertThatThrownBy(() -> node.nextLong("id")).isInstanceOf(SequenceUnavailableException.class);
        assertThatThrownBy(() -> node.nextLong("event")).isInstanceOf(SequenceUnavailableException.class);
        until(() -> leases() > 0);
        answer.countDown();
        until(node.engine::isQuiet);

        assertThat(rows.highWater("id")).isZero();
        assertThat(leases()).isZero();
    }

    @Test
    void aNodeConnectsAtItsStartOrItsFirstCall() {
        try (Numerator node = builder().buildUnstarted()) {
            Sequence id = node.sequence("id");
            assertThat(rows.calls).hasValue(0);

            assertThat(id.nextLong()).isEqualTo(1);
            assertThat(node.isRunning()).isTrue();
        }
    }

    @Test
    void noNumberIsIssuedBeforeTheStoredDefinitionsHaveBeenChecked() {
        node(pattern("code", "{seq:8}{check}")).next("code");
        try (Numerator node = builder(pattern("code", "{seq:9}")).buildUnstarted()) {
            node.stop();

            assertThatThrownBy(() -> node.nextLong("other")).hasMessageContaining("earlier definition");
            assertThatThrownBy(node::start).hasMessageContaining("earlier definition");
        }
    }

    @Test
    void aClosedNodeStaysClosed() {
        Numerator node = node(EVENT);
        node.close();
        node.start();

        assertThatThrownBy(() -> node.nextLong("id")).hasMessageContaining("closed");
        assertThatThrownBy(() -> node.nextLong("event")).hasMessageContaining("closed");
    }

    @Test
    void callersGoOnThroughStopsAndStartsAndNothingIsLeftHeld() throws Exception {
        Numerator node = start(builder(EVENT).clock(Clock.systemUTC()).timeout(Duration.ofSeconds(20)));
        AtomicBoolean going = new AtomicBoolean(true);
        List<Future<List<Long>>> drawers = new ArrayList<>();
        for (String name : List.of("id", "id", "event", "event")) {
            drawers.add(callers.submit(() -> {
                List<Long> values = new ArrayList<>();
                while (going.get() && values.size() < 100_000) {
                    values.add(node.nextLong(name));
                }
                return values;
            }));
        }

        for (int cycle = 0; cycle < 30; cycle++) {
            node.start();
            node.nextLong("other");
            node.stop();
        }
        going.set(false);

        List<Long> all = new ArrayList<>();
        for (Future<List<Long>> drawer : drawers) {
            assertThat(drawer.get()).isSorted();
            all.addAll(drawer.get());
        }
        until(node.engine::isQuiet);
        assertThat(all.stream().distinct().count()).isEqualTo(all.size());
        assertThat(leases()).isZero();
        assertThat(node.monitor().statuses()).allMatch(status -> status.held() == 0);
    }

    @Test
    void aCallThatTheCloseOvertakesDoesNotWaitForTheStore() {
        AtomicReference<Numerator> node = new AtomicReference<>();
        Thread caller = Thread.currentThread();
        // A new counter reads the clock after the call has found the node running.
        InstantSource closing = () -> {
            if (Thread.currentThread().equals(caller) && node.get() != null) {
                node.get().close();
            }
            return clock.instant();
        };
        node.set(start(builder().clock(closing.withZone(ZoneOffset.UTC))));

        assertThatThrownBy(() -> node.get().nextLong("id")).hasMessageContaining("closed");
    }
}
