package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.table.MultiDatabaseStore;
import dev.numerator.internal.table.RowKind;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MultiDatabaseTest extends NodeTest {

    private static final SequenceDefinition ID = SequenceDefinition.named("id").maxStep(100L);
    private static final SequenceDefinition EVENT =
            SequenceDefinition.named("event").type(SequenceType.SNOWFLAKE).workerBits(2);
    private static final SequenceDefinition DAILY = pattern("daily", "{date:yyyyMMdd}-{seq:8}");
    private static final Definition HEALTHY = new Text("healthy", "plain", false);

    private final MemoryRows second = new MemoryRows(clock);
    private final List<MemoryRows> both = List.of(rows, second);

    private Numerator node(List<MemoryRows> stores, boolean split, SequenceDefinition... definitions) {
        return start(new Numerator.Builder(
                        new MultiDatabaseStore(stores, split), SequenceCatalog.of(ZoneOffset.UTC, List.of(definitions)))
                .clock(clock));
    }

    private void onlyUp(int index) {
        both.get(index).beforeBegin = () -> {};
        both.get(1 - index).beforeBegin = REFUSE;
    }

    @Test
    void nodesMoveBetweenDatabasesAndTheirValuesStillRise() {
        List<Numerator> nodes = List.of(node(both, false, ID), node(both, false, ID));
        List<List<Long>> drawn = List.of(new ArrayList<>(), new ArrayList<>());
        for (int round = 0; round < 6; round++) {
            int up = round % 2;
            onlyUp(up);
            for (int i = 0; i < 2; i++) {
                long[] values = nodes.get(i).sequence("id").nextLongs(500 + 3000 * i);
                assertThat(values[values.length - 1] % 2).isEqualTo(up);
                Arrays.stream(values).forEach(drawn.get(i)::add);
                until(nodes.get(i).engine::isQuiet);
            }
        }
        drawn.forEach(values -> assertThat(values).isSorted());
        assertThat(drawn.stream().flatMap(List::stream).distinct().count()).isEqualTo(6 * 4000);
    }

    @Test
    void aNodeStartsWhileOneDatabaseIsDownButANewListNeedsAll() {
        onlyUp(1);
        assertThatThrownBy(() -> node(both, false)).hasMessageContaining("connection refused");
        rows.beforeBegin = () -> {};
        node(both, false);
        onlyUp(1);
        assertThat(node(both, false).sequence("id").nextLongs(3)).containsExactly(1, 3, 5);
    }

    @Test
    void aWrongListIsRefused() {
        node(both, false);
        MemoryRows fresh = new MemoryRows(clock);
        MemoryRows foreign = new MemoryRows(clock);
        node(List.of(new MemoryRows(clock), foreign), false);
        for (List<MemoryRows> wrong : List.of(
                List.of(second, rows),
                List.of(rows, rows),
                List.of(rows, fresh),
                List.of(rows, foreign),
                List.of(rows, second, fresh))) {
            assertThatThrownBy(() -> node(wrong, true))
                    .hasMessageContainingAll("numerator.databases[", "ids would repeat");
        }
        assertThat(fresh.table).isEmpty();
        assertThatThrownBy(this::node).hasMessageContainingAll("stands alone", "0 mod 2");
    }

    @Test
    void splittingIsExplicitAndStartsEveryCounterAboveItsOldMaximum() {
        Numerator alone = node(ID, EVENT.excludedWorkers(Set.of(0, 2, 3)), DAILY);
        for (int i = 0; i < 300; i++) {
            alone.nextLong("name" + i);
        }
        alone.nextLong("id");
        alone.next("daily");
        long event = alone.nextLong("event");
        assertThatThrownBy(() -> node(both, false)).hasMessageContaining("numerator.split");
        assertThatThrownBy(() -> node(List.of(second, rows), true)).hasMessageContaining("list it first");

        Numerator split = node(both, true, ID, EVENT, DAILY);
        assertThatThrownBy(() -> alone.sequence("id").nextLongs(1000)).hasMessageContaining("stands alone");
        assertThatThrownBy(() -> alone.nextLong("new")).hasMessageContaining("stands alone");
        onlyUp(1);
        for (int i = 0; i < 300; i++) {
            assertThat(split.nextLong("name" + i)).isEqualTo(101);
        }
        assertThat(split.next("daily")).isEqualTo("20270102-00000005");
        // The second database owns the workers 1 and 3, and the first node still holds 1.
        long later = split.nextLong("event");
        assertThat(split.sequence("event").decode(later).worker()).isEqualTo(3);
        assertThat(later).isGreaterThan(event);
        assertThatThrownBy(() -> node(both, false, DAILY.reset(Reset.NEVER)))
                .hasMessageContaining("earlier definition");
    }

    @Test
    void aSplitThatWasCutShortIsFinishedByTheNextStart() {
        node().nextLong("id");
        second.afterCommit = () -> {
            if (!second.table.isEmpty()) {
                REFUSE.run();
            }
        };
        assertThatThrownBy(() -> node(both, true)).hasMessageContaining("connection refused");
        second.afterCommit = () -> {};
        Numerator node = node(both, true);
        onlyUp(1);
        assertThat(node.nextLong("id")).isEqualTo(101);
    }

    @Test
    void aChangedDefinitionNeedsEveryDatabase() {
        node(both, false);
        onlyUp(0);
        node(both, false, pattern("code", "A{seq:8}")).next("code");
        SequenceDefinition changed = pattern("code", "B{seq:8}");

        assertThatThrownBy(() -> node(both, false, changed)).hasMessageContainingAll("'code'", "every database");
        assertThat(node(both, false, pattern("code", "A{seq:8}")).next("code", 12))
                .hasSize(12);

        second.beforeBegin = () -> {};
        assertThat(node(both, false, changed).next("code")).startsWith("B");
    }

    @Test
    void aSnowflakeGoesOnWhileAllDatabasesAreDown() {
        Numerator node = node(both, false, EVENT);
        node.nextLong("event");
        both.forEach(database -> database.beforeBegin = REFUSE);
        clock.advance(Duration.ofMinutes(5));
        until(() -> node.monitor().status("event").orElseThrow().failures() > 0);

        assertThat(node.sequence("event").decode(node.nextLong("event")).instant())
                .isEqualTo(clock.instant());
    }

    @Test
    void aFloorDoesNotHideARewind() {
        Numerator node = node(both, false, ID);
        onlyUp(0);
        node.nextLong("id");
        rows.table.compute(new CounterKey("id", "", ""), (key, row) -> row.withHighWater(0));
        assertThatThrownBy(() -> node.sequence("id").nextLongs(1000)).isInstanceOf(SequenceSuspendedException.class);
    }

    @Test
    void workersAreSplitByClassAndMoveWhenTheirDatabaseFails() {
        Sequence event = node(both, false, EVENT).sequence("event");
        onlyUp(0);
        long first = event.nextLong();
        onlyUp(1);
        clock.advance(Duration.ofMinutes(20));
        int moved = event.decode(event.nextLong()).worker();
        assertThat(event.decode(first).worker()).isEven();
        assertThat(moved).isOdd();
        rows.beforeBegin = () -> {};
        List<Integer> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            workers.add(event.decode(node(both, false, EVENT).nextLong("event")).worker());
        }
        assertThat(workers).containsExactlyInAnyOrder(0, 2, 4 - moved);
        assertThatThrownBy(() -> node(both, false, EVENT).nextLong("event"))
                .isInstanceOf(SequenceExhaustedException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDefinitionThatCannotBeRecordedFailsOnlyItsOwnReservation(boolean conflicts) {
        MultiDatabaseStore store = new MultiDatabaseStore(both, false);
        store.verify(List.of());
        store.record(new Text("changed", "old", false));
        if (!conflicts) {
            onlyUp(0);
        }

        List<Outcome> outcomes =
                store.run(List.of(reserve(store, new Text("changed", "new", conflicts)), reserve(store, HEALTHY)));

        assertThat(((Outcome.Failed) outcomes.get(0)).failure())
                .hasMessageContaining(conflicts ? "conflicts" : "settings have changed");
        assertThat(outcomes.get(1)).isInstanceOf(Outcome.Reserved.class);
    }

    @Test
    void aRoundDoesNotWaitForALockedDefinition() {
        MultiDatabaseStore store = new MultiDatabaseStore(both, false);
        store.verify(List.of());
        second.locked.add(RowKind.DEFINITIONS.key("locked", "definitions"));

        List<Outcome> outcomes =
                store.run(List.of(reserve(store, new Text("locked", "new", false)), reserve(store, HEALTHY)));

        assertThat(outcomes.get(0)).isEqualTo(Outcome.Plain.BUSY);
        assertThat(outcomes.get(1)).isInstanceOf(Outcome.Reserved.class);
    }

    private static Operation reserve(MultiDatabaseStore store, Definition definition) {
        RangeSource source = store.open(new CounterKey(definition.name(), "", ""), definition);
        return Operation.reserve(source, new RangeRequest(1, 1, 0, 0, 99, 99));
    }

    private record Text(String name, String text, boolean conflicts) implements Definition {
        @Override
        public void checkAgainst(List<String> recorded) {
            if (conflicts) {
                throw new SequenceException(name, "it conflicts with " + recorded);
            }
        }
    }
}
