package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranges are as large as the demand and the outage promise ask for, and no larger. */
class RangeSizeTest extends NodeTest {

    private static final SequenceDefinition ORDER = pattern("order", "ORD-{date:yyyyMMdd}-{seq:6}");

    /**
     * With seed 0 the orders go to the replicas in turn, and otherwise at random. If their times are random too, a rush can
     * make one replica hold more, and so a jump larger.
     */
    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "2, false", "3, false", "4, true", "5, true", "6, true", "7, true"})
    void aSmallShopOnThreeReplicasSeesOrdinaryNumbers(int seed, boolean randomTimes) {
        clock.set("2027-01-02T08:00:00Z");
        List<Numerator> replicas =
                new ArrayList<>(Stream.generate(() -> node(ORDER)).limit(3).toList());
        Random random = new Random(seed);
        long previous = 0;
        for (int order = 0; order < 500; order++) {
            clock.advance(Duration.ofMillis(randomTimes ? (long) (72_000 * random.nextExponential()) : 72_000));
            if (order > 3 && order % 170 < 3) {
                replicas.set(order % 170, node(ORDER)).close();
            }
            Numerator replica = replicas.get(seed == 0 ? order % 3 : random.nextInt(3));
            long value = TenantsTest.value(replica.next("order"));
            until(replica.engine::isQuiet);

            assertThat(value).isLessThanOrEqualTo(560);
            assertThat(Math.abs(value - previous)).isLessThanOrEqualTo(randomTimes ? 75 : 50);
            previous = value;
        }
    }

    /** The outage begins just before the next call, and lasts ten minutes or twice the node's age. */
    @ParameterizedTest
    @CsvSource({
        "0, 216, 1",
        "0, 20, 2",
        "0, 20, 3",
        "0, 20, 4",
        "0, 20, 5",
        "0, 20, 9",
        "0, 72, 3",
        "0, 72, 9",
        "0, 216, 3",
        "0, 216, 20",
        "0, 428, 9",
        "0, 10, 61",
        "7200, 216, 4",
        "7200, 100, 7",
        "7200, 20, 31",
        "7200, 5, 121"
    })
    void slowDemandIsCoveredInAnOutage(int idleSeconds, int interval, int calls) {
        Numerator node = start(builder(ORDER).timeout(Duration.ofMillis(500)));
        clock.set("2027-01-02T08:00:00Z");
        if (idleSeconds > 0) {
            node.next("order");
            clock.advance(Duration.ofSeconds(idleSeconds));
        }
        for (int call = 0; call < calls; call++) {
            node.next("order");
            until(node.engine::isQuiet);
            clock.advance(Duration.ofSeconds(interval));
        }

        long needed = (long) Math.ceil(Math.min(600.0, 2.0 * calls * interval) / interval);
        assertThat(node.monitor().status("order").orElseThrow().held()).isGreaterThanOrEqualTo(needed);
    }

    @Test
    void aBusyPatternSoonHasLargeRanges() {
        Numerator node = node(pattern("order", "O-{seq:12}"));
        for (int call = 0; call < 100_000; call++) {
            node.next("order");
        }
        assertThat(node.monitor().status("order").orElseThrow().fetches()).isLessThan(25);
    }

    @Test
    void aStepAndASequenceThatNobodyReadsKeepTheirFirstRange() {
        Numerator node = node(
                pattern("read", "R-{seq:9}"),
                pattern("step", "S-{seq:9}").step(50L),
                pattern("unordered", "U-{seq:9}").ordered(false),
                pattern("scrambled", "C-{seq:9}").scrambleKey("0123456789abcdef0123456789abcdef"),
                SequenceDefinition.named("id"));
        List<String> names = List.of("read", "step", "unordered", "scrambled", "id");
        names.forEach(node::next);
        until(node.engine::isQuiet);
        assertThat(names).map(rows::highWater).containsExactly(3L, 50L, 100L, 100L, 100L);
    }

    @Test
    void oneLargeBatchIsNotTakenForDemand() {
        Numerator batches = node();
        batches.sequence("id").nextLongs(100_000);
        until(batches.engine::isQuiet);

        assertThat(node().next("id", 6)).isEqualTo("100101");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWidthThatOneNodeUsesIsRespectedByAll(boolean bareFirst) {
        Numerator padded = node();
        if (bareFirst) {
            padded.nextLong("id");
        }
        padded.next("id", 6);
        until(padded.engine::isQuiet);
        Numerator batches = node();

        for (int batch = 1; batch <= 5; batch++) {
            batches.sequence("id").nextLongs(100_000);
            until(batches.engine::isQuiet);
            assertThat(rows.highWater("id")).isLessThan(batch * 100_000 + 10_000);
        }

        assertThat(node().next("id", 6)).startsWith("50");
    }

    @Test
    void aWidthLimitsTheFirstRangeOfANodeThatHasNotHeardOfIt() {
        Numerator padded = node();
        padded.next("id", 6);
        until(padded.engine::isQuiet);

        node(SequenceDefinition.named("id").step(500_000L)).nextLong("id");

        assertThat(rows.highWater("id")).isLessThan(20_000);
    }

    @Test
    void aWidthThatTheCounterHasPassedLimitsNobody() {
        Numerator padded = node();
        padded.next("id", 3);
        for (Numerator node : List.of(node(), padded)) {
            for (int call = 0; call < 50_000; call++) {
                node.nextLong("id");
            }
            assertThat(node.monitor().status("id").orElseThrow().fetches()).isLessThan(1000);
        }
    }
}
