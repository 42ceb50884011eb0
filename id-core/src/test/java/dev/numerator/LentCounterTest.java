package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.SequenceStatus.State;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.internal.segment.Loan;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The counters from which an id server reserves for its clients. */
class LentCounterTest extends NodeTest {

    private static final CounterKey KEY = new CounterKey("id", "", "");
    private static final RangeRequest TEN = new RangeRequest(1, 10, 0, 0, Long.MAX_VALUE, Long.MAX_VALUE);

    private final Numerator node = start(builder().timeout(Duration.ofSeconds(20)));
    private final LentCounter counter = node.engine.lend(KEY, null, new LentCounter.Bounds(1, Long.MAX_VALUE, false));

    @Test
    void manyClientsOfOneCounterEachGetTheirOwnRange() throws Exception {
        List<Long> ends = together(50, () -> reserve().last());

        assertThat(ends)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 50).mapToObj(i -> 10 * i).toList());
    }

    @Test
    void nothingIsReservedForCallsThatWereAbandonedInTheQueue() {
        reserve();
        CountDownLatch thaw = new CountDownLatch(1);
        rows.beforeBegin = waitFor(thaw, Duration.ofSeconds(20));
        List<Loan> loans = Stream.generate(this::loan).limit(20).toList();

        Loan.await(loans, Duration.ofMillis(20));
        thaw.countDown();

        loans.forEach(loan -> assertThatThrownBy(loan::range).isExactlyInstanceOf(SequenceUnavailableException.class));
        assertThat(reserve().last()).as("one call may have been on its way").isIn(20L, 30L);
    }

    @Test
    void aClientThatRetriesLearnsOfAnOutageFromTheFirstFailure() {
        reserve();
        rows.beforeBegin = REFUSE;

        assertThatThrownBy(this::reserve).hasMessage("connection refused");
    }

    @Test
    void aClientThatNeverRetriesIsServedAfterAShortOutage() {
        AtomicInteger failures = new AtomicInteger(3);
        reserve();
        rows.beforeBegin = () -> {
            if (failures.getAndDecrement() > 0) {
                REFUSE.run();
            }
        };

        assertThat(counter.reserveWithRetries(10).last()).isEqualTo(20);
    }

    @Test
    void aSuspendedCounterIsReadAgainOnlyForItsStatusOrACall() {
        reserve();
        rows.table.computeIfPresent(KEY, (key, row) -> row.withHighWater(2));
        assertThatThrownBy(this::reserve).isInstanceOf(SequenceSuspendedException.class);
        until(node.engine::isQuiet);

        int calls = rows.calls.get();
        latency(Duration.ofMillis(200)).run();
        assertThat(rows.calls).hasValue(calls);
        assertThat(state()).isEqualTo(State.SUSPENDED);

        node().sequence("id").advanceTo(100);
        until(() -> state() == State.READY);
        assertThat(reserve().first()).isGreaterThan(100);
    }

    private State state() {
        return node.monitor().status("id").orElseThrow().state();
    }

    private Loan loan() {
        return counter.reserve(TEN, -1, true, Loan.Retries.NONE);
    }

    private Range reserve() {
        Loan loan = loan();
        Loan.await(List.of(loan), Loan.UNTIL_TIMEOUT);
        return loan.range();
    }
}
