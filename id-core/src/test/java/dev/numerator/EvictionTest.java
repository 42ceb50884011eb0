package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that has more counters than {@code max-counters}. */
class EvictionTest extends TenantsTest {

    @ParameterizedTest
    @ValueSource(longs = {1, 100})
    void aLoneNodeSkipsNoNumber(long step) {
        Numerator node = start(builder(ORDER.step(step == 1 ? null : step)).maxCounters(100));
        Random random = new Random(step);
        long[] last = new long[400];

        for (int call = 0; call < 4000; call++) {
            int tenant = random.nextInt(last.length);
            assertThat(value(tenant(node, tenant).next())).isEqualTo(++last[tenant]);
        }

        assertThat(status(node).counters()).isLessThanOrEqualTo(101);
    }

    @Test
    void aCounterThatIsEvictedWhileACallerWaitsStillServesThatCaller() throws Exception {
        Numerator node = start(builder(ORDER).maxCounters(100).timeout(Duration.ofSeconds(30)));
        CountDownLatch answer = new CountDownLatch(1);
        rows.beforeBegin = waitFor(answer, Duration.ofSeconds(30));

        List<Future<String>> calls = waiting(node, 0, 400);
        answer.countDown();

        for (Future<String> call : calls) {
            assertThat(value(call.get())).isOne();
        }
        assertThat(status(node).waits()).isEqualTo(400);
        until(() -> status(node).counters() <= 100);
    }

    /** An entity with a date of its own calls {@code on(date)}. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFullNodeCrossesMidnightInAnOutageWithoutAWait(boolean withDate) {
        int tenants = 500;
        Numerator node = start(builder(pattern("order", "{tenant}{date:yyyyMMdd}-{seq:6}"))
                .maxCounters(tenants)
                .timeout(Duration.ofMillis(500)));
        IntFunction<String> next = i -> withDate
                ? tenant(node, i)
                        .on(LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC))
                        .next()
                : tenant(node, i).next();
        clock.set("2027-01-02T23:51:00Z");
        for (int i = 0; i < tenants; i++) {
            var unused = next.apply(i);
        }
        until(node.engine::isQuiet);
        long waits = status(node).waits();
        rows.beforeBegin = REFUSE;

        for (String time : List.of("2027-01-02T23:59:00Z", "2027-01-03T00:00:00Z", "2027-01-03T00:00:30Z")) {
            clock.set(time);
            for (int i = 0; i < tenants; i++) {
                assertThat(next.apply(i)).contains(time.substring(0, 10).replace("-", ""));
            }
        }

        assertThat(status(node).waits()).isEqualTo(waits);
    }
}
