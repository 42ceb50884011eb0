package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What a running node remembers of the table, for the day on which it is restored. */
class RestoreMemoryTest extends NodeTest {

    private void restore(Map<CounterKey, Row> backup) {
        rows.table.clear();
        rows.table.putAll(backup);
    }

    @Test
    void aRestoreIsNoticedForCountersThatWereEvicted() {
        Numerator node = start(builder().maxCounters(100));
        for (int i = 0; i < 400; i++) {
            node.nextLong("n" + i);
        }
        until(node.engine::isQuiet);
        restore(Map.of());

        int suspended = 0;
        for (int i = 0; i < 400; i++) {
            try {
                assertThat(node.nextLong("n" + i)).isEqualTo(2);
            } catch (SequenceSuspendedException e) {
                suspended++;
            }
        }
        assertThat(suspended).isGreaterThanOrEqualTo(300);
    }

    @Test
    void aCallAfterTheRemedyDoesNotGetTheRefusalOfAnEarlierAttempt() throws Exception {
        Numerator node = node();
        node.nextLong("id");
        restore(Map.of());
        assertThatThrownBy(() -> node.sequence("id").nextLongs(1000)).isInstanceOf(SequenceSuspendedException.class);
        CountDownLatch refused = new CountDownLatch(1);
        CountDownLatch told = new CountDownLatch(1);
        rows.afterRead = () -> {
            refused.countDown();
            waitFor(told, Duration.ofSeconds(10)).run();
        };
        // Reading the status has the counter ask the store again.
        until(() -> node.monitor().status("id").isPresent() && refused.getCount() == 0);

        rows.table.compute(new CounterKey("id", "", ""), (key, row) -> row.withHighWater(5000));
        long waits = node.monitor().status("id").orElseThrow().waits();
        Future<Long> call = callers.submit(() -> node.nextLong("id"));
        until(() -> node.monitor().status("id").orElseThrow().waits() > waits);
        told.countDown();

        assertThat(call.get()).isEqualTo(5001);
    }

    @Test
    void aDefinitionThatARestoreRemovedIsRecordedAgain() {
        Numerator node = node(pattern("code", "{seq:8}{check}"));
        node.next("code");
        restore(Map.of());

        node.sequence("code").advanceTo(5000);

        assertThatThrownBy(() -> node(pattern("code", "{seq:9}"))).hasMessageContaining("earlier definition");
    }
}
