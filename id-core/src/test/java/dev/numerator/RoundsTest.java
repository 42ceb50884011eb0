package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.SequenceStatus.State;
import dev.numerator.store.CounterKey;
import dev.numerator.store.RowChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Many counters share their calls to the store, and none holds up another. */
class RoundsTest extends TenantsTest {

    private static final Duration LONG = Duration.ofSeconds(30);

    private Numerator patientNode() {
        return start(builder(ORDER).timeout(LONG));
    }

    private static boolean has(List<RowChange> changes, CounterKey key) {
        return changes.stream().anyMatch(change -> change.before().key().equals(key));
    }

    @Test
    void manyFirstNumbersTakeAFewCalls() throws Exception {
        Numerator node = patientNode();
        tenant(node, 1000).next();
        CountDownLatch answer = new CountDownLatch(1);
        rows.beforeBegin = waitFor(answer, LONG);
        int before = rows.calls.get();

        List<Future<String>> calls = waiting(node, 0, 300);
        answer.countDown();

        for (Future<String> call : calls) {
            assertThat(value(call.get())).isOne();
        }
        until(node.engine::isQuiet);
        // Two rounds were under way, and one more serves the rest. Each reads, writes and reads again.
        assertThat(rows.calls.get() - before).isLessThanOrEqualTo(9);
    }

    @Test
    void manyNewNamesAreRecordedTogether() throws Exception {
        Numerator node = patientNode();
        CountDownLatch answer = new CountDownLatch(1);
        rows.beforeBegin = waitFor(answer, LONG);
        int before = rows.calls.get();
        List<Future<Long>> calls = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            String name = "name" + i;
            calls.add(callers.submit(() -> node.nextLong(name)));
            until(() -> node.monitor().status(name).map(SequenceStatus::waits).orElse(0L) > 0);
        }
        answer.countDown();

        for (Future<Long> call : calls) {
            assertThat(call.get()).isOne();
        }
        assertThat(rows.calls.get() - before).isLessThanOrEqualTo(15);
        assertThatThrownBy(() -> node(pattern("name199", "{date:yyyy}{seq}")))
                .hasMessageContaining("earlier definition");
    }

    @Test
    void afterAnOutageWaitingCallersGoBeforeTheCountersThatAreDue() throws Exception {
        Numerator node = patientNode();
        eachCalls(node, 3000);
        rows.beforeBegin = REFUSE;
        for (int i = 0; i < 3000; i++) {
            tenant(node, i).next();
        }
        until(() -> status(node).failures() > 0);
        List<Future<String>> calls = waiting(node, 5000, 5020);
        AtomicInteger prefetched = new AtomicInteger();
        CountDownLatch served = new CountDownLatch(1);
        rows.beforeRound = changes -> {
            // Any prefetch but a probe lasts until the callers have been served.
            if (!changes.isEmpty() && changes.get(0).before().exists() && prefetched.addAndGet(changes.size()) > 100) {
                waitFor(served, LONG.multipliedBy(2)).run();
            }
        };

        rows.beforeBegin = () -> {};
        for (Future<String> call : calls) {
            assertThat(value(call.get())).isOne();
        }
        int before = rows.calls.get();
        served.countDown();

        until(() -> prefetched.get() >= 3000 && node.engine.isQuiet());
        assertThat(rows.calls.get() - before).isLessThanOrEqualTo(10);
        assertThat(status(node).state()).isEqualTo(State.READY);
    }

    @Test
    void tenantsWhoseCallsFailedInAnOutageCostLittleDuringAndAfterIt() {
        Numerator node = start(builder(ORDER).timeout(Duration.ofMillis(10)));
        rows.beforeBegin = REFUSE;
        for (int i = 0; i < 500; i++) {
            Sequence sequence = tenant(node, i);
            Thread.currentThread().interrupt();
            assertThatThrownBy(sequence::next).isInstanceOf(SequenceUnavailableException.class);
        }
        assertThat(Thread.interrupted()).isTrue();
        until(() -> status(node).state() == State.UNAVAILABLE);
        int before = rows.calls.get();

        rows.beforeBegin = () -> {};

        until(() -> status(node).state() == State.READY && node.engine.isQuiet());
        assertThat(rows.calls.get() - before).isLessThanOrEqualTo(16);
    }

    @Test
    void lockedRowsHoldUpNoOtherCounter() throws Exception {
        Numerator node = start(builder(ORDER).timeout(Duration.ofSeconds(2)));
        for (int i = 0; i < 40; i++) {
            rows.locked.add(key(i));
        }
        List<Future<String>> calls = waiting(node, 0, 40);

        assertThat(value(tenant(node, 40).next())).isOne();
        assertThat(node.nextLong("other")).isOne();

        for (Future<String> call : calls) {
            assertThatThrownBy(call::get).hasRootCauseInstanceOf(SequenceLockException.class);
        }
        assertThat(status(node).state()).isEqualTo(State.LOCKED);
        rows.locked.clear();
        assertThat(value(tenant(node, 0).next())).isOne();
    }

    static Stream<RuntimeException> faults() {
        return Stream.of(
                new SequenceLockException(null, "An insert waited in vain.", null),
                new SequenceException("order", "its row has a later format."),
                new IllegalStateException("A trigger rejects the row."));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aRowThatFailsItsWholeRoundIsSetApart(RuntimeException fault) throws Exception {
        // The faulty counter's last call sits out a pause of up to an eighth of this.
        Numerator node = start(builder(ORDER).timeout(Duration.ofSeconds(6)));
        tenant(node, 1000).next();
        CountDownLatch answer = new CountDownLatch(1);
        rows.beforeBegin = waitFor(answer, LONG);
        List<List<RowChange>> failed = new CopyOnWriteArrayList<>();
        rows.beforeRound = changes -> {
            if (has(changes, key(50))) {
                failed.add(changes);
                throw fault;
            }
        };
        List<Future<String>> calls = new ArrayList<>(waiting(node, 0, 50));
        calls.addAll(waiting(node, 50, 100));
        answer.countDown();

        Future<String> faulty = calls.remove(50);
        for (Future<String> call : calls) {
            assertThat(value(call.get())).isOne();
        }
        assertThat(failed.get(0)).hasSizeGreaterThan(1);
        assertThat(node.nextLong("other")).isOne();

        if (SequenceException.isRefusal(fault)) {
            assertThatThrownBy(faulty::get).hasCause(fault);
        }
        rows.beforeRound = changes -> {};
        assertThat(value(tenant(node, 50).next())).isBetween(1L, 2L);
    }

    @Test
    void newTenantsOfALockedNameHoldUpNoOtherName() throws Exception {
        Numerator node = patientNode();
        CountDownLatch answer = new CountDownLatch(1);
        CountDownLatch unlock = new CountDownLatch(1);
        List<Future<String>> calls = waitingForALockedName(node, answer, unlock);
        Future<Long> inTheSameRound = callers.submit(() -> node.nextLong("other"));
        until(() -> node.monitor().status("other").map(SequenceStatus::waits).orElse(0L) > 0);

        answer.countDown();
        assertThat(inTheSameRound.get()).isOne();
        calls.addAll(waiting(node, 40, 60));
        assertThat(node.nextLong("later")).isOne();

        unlock.countDown();
        for (Future<String> call : calls) {
            assertThat(value(call.get())).isOne();
        }
    }

    @Test
    void aLockedNameShowsBeforeItsRoundsHaveBeenSplitIntoSingleRows() {
        Numerator node = patientNode();
        CountDownLatch answer = new CountDownLatch(1);
        CountDownLatch unlock = new CountDownLatch(1);
        waitingForALockedName(node, answer, unlock);

        answer.countDown();

        try {
            until(() -> status(node).state() == State.LOCKED);
        } finally {
            unlock.countDown();
        }
    }

    /**
     * Has 40 new tenants wait for one round, which begins with {@code answer} and fails. Their later rounds wait for
     * {@code unlock}. So it is on MySQL while a session locks all rows of a name.
     */
    private List<Future<String>> waitingForALockedName(Numerator node, CountDownLatch answer, CountDownLatch unlock) {
        tenant(node, 1000).next();
        until(node.engine::isQuiet);
        rows.beforeBegin = waitFor(answer, LONG);
        List<Future<String>> calls = new ArrayList<>();
        for (int thread = 1; thread <= 2; thread++) {
            int before = rows.calls.get();
            calls.addAll(waiting(node, 1000 + thread, 1001 + thread));
            until(() -> rows.calls.get() > before);
        }
        AtomicBoolean first = new AtomicBoolean(true);
        rows.beforeRound = changes -> {
            if (IntStream.range(0, 100).anyMatch(i -> has(changes, key(i))) && unlock.getCount() > 0) {
                waitFor(unlock, first.getAndSet(false) ? Duration.ZERO : LONG.multipliedBy(2))
                        .run();
                throw new SequenceLockException(null, "An insert waited in vain.", null);
            }
        };
        calls.addAll(waiting(node, 0, 40));
        return calls;
    }

    @Test
    void aRefusalOfTheWholeStoreReachesAllCallersAtOnce() throws Exception {
        Numerator node = patientNode();
        tenant(node, 1000).next();
        CountDownLatch answer = new CountDownLatch(1);
        rows.beforeBegin = waitFor(answer, LONG);
        SequenceException refusal = new SequenceException(null, "The database belongs to another list.");
        AtomicInteger rounds = new AtomicInteger();
        rows.beforeRound = changes -> {
            rounds.incrementAndGet();
            throw refusal;
        };
        List<Future<String>> calls = waiting(node, 0, 200);
        answer.countDown();

        for (Future<String> call : calls) {
            assertThatThrownBy(call::get).hasCause(refusal);
        }
        assertThat(rounds).hasValueLessThanOrEqualTo(3);
    }

    @Test
    void aSuspendedCounterAsksTheStoreOnlyWhenItIsCalledOrItsStatusIsRead() throws Exception {
        Numerator node = patientNode();
        eachCalls(node, 300);
        rows.table.keySet().removeIf(key -> key.name().equals("order"));
        for (int i = 0; i < 300; i++) {
            Sequence sequence = tenant(node, i);
            assertThatThrownBy(() -> sequence.nextBatch(10)).isInstanceOf(SequenceSuspendedException.class);
        }
        until(node.engine::isQuiet);

        // Retries would begin after 10 ms.
        CountDownLatch asked = new CountDownLatch(1);
        rows.beforeBegin = asked::countDown;
        waitFor(asked, Duration.ofMillis(300)).run();
        assertThat(asked.getCount()).isOne();

        rows.table.replaceAll((key, row) -> key.name().equals("order") ? row.withHighWater(500) : row);
        until(() -> status(node).state() == State.READY);
        assertThat(value(tenant(node, 7).next())).isEqualTo(501);
    }

    @Test
    void nodesThatRaceForTheSameTenantsAreAllServed() throws Exception {
        rows.hasLocks = true;
        rows.afterRead = latency(Duration.ofMillis(2));
        List<Numerator> nodes = List.of(patientNode(), patientNode(), patientNode());
        AtomicInteger turn = new AtomicInteger();

        List<List<String>> serials = together(150, () -> {
            int call = turn.getAndIncrement();
            Sequence sequence = tenant(nodes.get(call % 3), call / 3);
            return Stream.generate(sequence::next).limit(30).toList();
        });

        assertThat(serials.stream().flatMap(List::stream)).hasSize(4500).doesNotHaveDuplicates();
    }

    @Test
    void aShutdownGivesEveryRangeBackInAFewCalls() {
        Numerator node = patientNode();
        eachCalls(node, 3000);
        int before = rows.calls.get();

        node.close();

        assertThat(rows.calls.get() - before).isLessThanOrEqualTo(12);
        for (int i = 0; i < 3000; i++) {
            assertThat(rows.table.get(key(i)).highWater()).isOne();
        }
    }
}
