package dev.numerator.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The test that every {@link RowStore} has to pass. Extend it, and run it on the real database. It cannot test that a write
 * survives a power loss: check that in the database's own documentation.
 */
public abstract class RowStoreContract {

    private static final CounterKey ORDER = new CounterKey("order", "", "");
    private static final CounterKey INVOICE = new CounterKey("invoice", "tenant=acme", "2027");
    private static final int THREADS = 4;

    /**
     * Opens the store as one node would. Each test must start with an empty table. Within one test, all calls must lead to
     * the same table. The subclass closes what it opens.
     */
    protected abstract RowStore openStore();

    @Test
    public void readsOneRowForEachKeyInOrder() {
        RowStore store = openStore();
        insert(store, List.of(row(INVOICE, 7)));

        assertThat(store.read(List.of(ORDER, INVOICE))).containsExactly(Row.absent(ORDER), row(INVOICE, 7));
        assertThat(store.read(List.of(INVOICE, ORDER))).containsExactly(row(INVOICE, 7), Row.absent(ORDER));
    }

    @Test
    public void acceptsEmptyLists() {
        RowStore store = openStore();

        assertThat(store.read(List.of())).isEmpty();
        assertThat(store.compareAndSet(List.of())).isEmpty();
        assertThat(store.list(List.of(), null, 10)).isEmpty();
    }

    @Test
    public void keepsEveryFieldForOtherNodes() {
        RowStore store = openStore();
        RowStore other = openStore();
        Row full = new Row(
                ORDER, Long.MAX_VALUE, 5, Long.MAX_VALUE - 1, Long.MAX_VALUE - 2, "a'\"\\ 订😀 \n".repeat(1_000));
        Row bare = new Row(ORDER, -1, 6, null, 0, null);

        insert(store, List.of(full));
        assertThat(other.read(List.of(ORDER))).containsExactly(full);
        assertThat(other.compareAndSet(List.of(new RowChange(full, bare)))).containsExactly(true);
        assertThat(store.read(List.of(ORDER))).containsExactly(bare);
    }

    @Test
    public void comparesKeysExactly() {
        RowStore store = openStore();
        List<Row> rows = similarRows();

        insert(store, rows);

        assertThat(store.read(rows.stream().map(Row::key).toList())).isEqualTo(rows);
        for (String name : List.of("A", "a ", "%", "_", "*")) {
            assertThat(store.list(List.of(name), null, 100))
                    .map(Row::key)
                    .containsExactly(new CounterKey(name, "", ""));
        }
    }

    @Test
    public void anInsertOfAStoredKeyChangesNothing() {
        RowStore store = openStore();
        insert(store, List.of(row(ORDER, 100)));

        assertThat(store.compareAndSet(List.of(insertOf(row(ORDER, 5))))).containsExactly(false);
        assertThat(store.read(List.of(ORDER))).containsExactly(row(ORDER, 100));
    }

    /** An operator may set a counter by hand, and leave its version as it is. */
    @Test
    public void aWriteNeedsBothTheVersionAndTheHighWaterMark() {
        RowStore store = openStore();
        Row stored = row(ORDER, 100);
        insert(store, List.of(stored));

        for (Row stale : List.of(row(ORDER, 99), stored.withHighWater(100), row(INVOICE, 100))) {
            assertThat(store.compareAndSet(List.of(new RowChange(stale, stale.withHighWater(200)))))
                    .containsExactly(false);
            assertThat(store.compareAndSet(List.of(new RowChange(stale, Row.absent(stale.key())))))
                    .containsExactly(false);
        }
        assertThat(store.list(List.of(), null, 10)).containsExactly(stored);
    }

    @Test
    public void deletesARow() {
        RowStore store = openStore();
        insert(store, List.of(row(ORDER, 1), row(INVOICE, 1)));

        assertThat(store.compareAndSet(List.of(new RowChange(row(ORDER, 1), Row.absent(ORDER)))))
                .containsExactly(true);

        assertThat(store.list(List.of(), null, 10)).containsExactly(row(INVOICE, 1));
        insert(store, List.of(row(ORDER, 2)));
    }

    @Test
    public void eachChangeSucceedsOrFailsByItself() {
        RowStore store = openStore();
        List<Row> old = numbered("n", 3);
        insert(store, old);
        Row raised = old.get(1).withHighWater(50);

        List<Boolean> made = store.compareAndSet(List.of(
                insertOf(old.get(2)),
                new RowChange(old.get(1), raised),
                new RowChange(row(old.get(0).key(), 99), Row.absent(old.get(0).key())),
                insertOf(row(INVOICE, 1))));

        assertThat(made).containsExactly(false, true, false, true);
        assertThat(store.list(List.of(), null, 10))
                .containsExactlyInAnyOrder(old.get(0), raised, old.get(2), row(INVOICE, 1));
    }

    @Test
    public void takesManyRowsInOneCall() {
        RowStore store = openStore();
        List<Row> rows = numbered("n", 1_100);

        insert(store, rows);

        assertThat(store.read(rows.stream().map(Row::key).toList())).isEqualTo(rows);
    }

    @Test
    public void listsEachRowOfAPrefixOnce() {
        RowStore store = openStore();
        List<Row> ofName = numbered("n", 25);
        List<Row> ofScope = IntStream.range(0, 9)
                .mapToObj(i -> row(new CounterKey("o", "", i == 0 ? "" : "p" + i), i))
                .toList();
        List<Row> all = Stream.of(numbered("m", 3), ofName, numbered("nn", 3), ofScope, numbered("o", 3))
                .flatMap(List::stream)
                .toList();
        insert(store, all);

        assertThat(pages(store)).containsExactlyInAnyOrderElementsOf(all);
        assertThat(pages(store, "n")).containsExactlyInAnyOrderElementsOf(ofName);
        assertThat(pages(store, "o", "")).containsExactlyInAnyOrderElementsOf(ofScope);
        assertThat(pages(store, "none")).isEmpty();
    }

    @Test
    public void ofRacingInsertsAndUpdatesExactlyOneIsMade() throws Exception {
        List<RowStore> nodes = List.of(openStore(), openStore());
        for (Row first : numbered("n", 20)) {
            for (Row before : List.of(Row.absent(first.key()), first)) {
                Row after = before.exists() ? first.withHighWater(1_000) : first;
                List<Boolean> made = together(thread -> nodes.get(thread % 2)
                        .compareAndSet(List.of(new RowChange(before, after)))
                        .get(0));

                assertThat(made).containsOnlyOnce(true);
                assertThat(nodes.get(1).read(List.of(first.key()))).containsExactly(after);
            }
        }
    }

    @Test
    public void callsThatGiveTheirRowsInOppositeOrdersDoNotDeadlock() throws Exception {
        RowStore store = openStore();
        for (int round = 0; round < 10; round++) {
            List<Row> rows = numbered("round" + round, 6);
            insert(store, rows);

            List<List<Boolean>> made = together(thread -> store.compareAndSet(IntStream.range(0, rows.size())
                    .mapToObj(i -> rows.get(thread % 2 == 0 ? i : rows.size() - 1 - i))
                    .map(row -> new RowChange(row, row.withHighWater(1_000)))
                    .toList()));

            assertThat(made.stream().flatMap(List::stream).filter(Boolean::booleanValue))
                    .hasSameSizeAs(rows);
        }
    }

    @Test
    public void aLockedUpdateIsAtomicOrChangesNothing() throws Exception {
        RowStore store = openStore();
        insert(store, List.of(row(ORDER, 0)));
        List<Long> results = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            together(thread -> store.updateLocked(ORDER, row -> row.withHighWater(row.highWater() + 1)))
                    .forEach(change ->
                            change.ifPresent(made -> results.add(made.after().highWater())));
        }

        assertThat(results).doesNotHaveDuplicates();
        assertThat(store.read(List.of(ORDER)).get(0).highWater()).isEqualTo(results.size());
    }

    @Test
    public void aRoundAnswersForEachChangeAlsoOfKeysThatItDidNotRead() {
        RowStore store = openStore();
        List<Row> old = numbered("n", 8);
        insert(store, old);
        Row full = new Row(old.get(0).key(), Long.MAX_VALUE, 2, Long.MAX_VALUE - 1, 7, "a'\"\\ 订😀 ?;\n");
        Row leap = new Row(old.get(1).key(), 50, 9, null, 0, null);
        Row otherMark = row(old.get(2).key(), 99);
        Row otherVersion = old.get(3).withHighWater(old.get(3).highWater());
        Row missing = row(ORDER, 1);

        List<Boolean> made = store.tryUpdate(List.of(full.key(), INVOICE), rows -> {
            assertThat(rows).containsExactly(old.get(0), Row.absent(INVOICE));
            return List.of(
                    raise(otherMark),
                    new RowChange(old.get(1), leap),
                    insertOf(old.get(4)),
                    new RowChange(old.get(0), full),
                    raise(otherVersion),
                    insertOf(row(INVOICE, 1)),
                    raise(missing),
                    new RowChange(old.get(5), Row.absent(old.get(5).key())),
                    new RowChange(
                            row(old.get(6).key(), 99), Row.absent(old.get(6).key())),
                    raise(old.get(7)));
        });

        assertThat(made).containsExactly(false, true, false, true, false, true, false, true, false, true);
        assertThat(store.list(List.of(), null, 20))
                .containsExactlyInAnyOrder(
                        full,
                        leap,
                        old.get(2),
                        old.get(3),
                        old.get(4),
                        old.get(6),
                        raise(old.get(7)).after(),
                        row(INVOICE, 1));
    }

    @Test
    public void aRoundMayHaveNoKeysOrNoChanges() {
        RowStore store = openStore();

        assertThat(store.tryUpdate(List.of(), rows -> List.of())).isEmpty();
        assertThat(store.tryUpdate(List.of(ORDER), rows -> List.of())).isEmpty();
        assertThat(store.tryUpdate(List.of(), rows -> List.of(insertOf(row(INVOICE, 1)))))
                .containsExactly(true);
        assertThat(store.list(List.of(), null, 10)).containsExactly(row(INVOICE, 1));
    }

    @Test
    public void aRoundWhoseRuleThrowsWritesNothing() {
        RowStore store = openStore();
        insert(store, List.of(row(ORDER, 1)));
        RuntimeException failure = new IllegalStateException("refused");

        assertThatThrownBy(() -> store.tryUpdate(List.of(ORDER, INVOICE), rows -> {
                    throw failure;
                }))
                .isSameAs(failure);

        assertThat(store.list(List.of(), null, 10)).containsExactly(row(ORDER, 1));
        assertThat(raiseAll(openStore(), List.of(ORDER, INVOICE))).containsExactly(true, true);
    }

    @Test
    public void aRoundTakesManyRowsAndComparesKeysExactly() {
        RowStore store = openStore();
        List<CounterKey> keys = Stream.concat(similarRows().stream(), numbered("n", 1_000).stream())
                .map(Row::key)
                .toList();
        List<CounterKey> half = IntStream.range(0, keys.size() / 2)
                .mapToObj(i -> keys.get(2 * i + 1))
                .toList();

        for (List<CounterKey> round : List.of(half, keys, keys)) {
            assertThat(raiseAll(store, round)).hasSameSizeAs(round).containsOnly(true);
        }

        assertThat(store.read(keys))
                .isEqualTo(IntStream.range(0, keys.size())
                        .mapToObj(i -> new Row(keys.get(i), 1 + i % 2, 2 + i % 2, null, 0, null))
                        .toList());
    }

    /** Each thread has its own order, and all but one of the keys. Half of the keys are new. */
    @Test
    public void ofRacingRoundsExactlyOneMakesEachChange() throws Exception {
        List<RowStore> nodes = List.of(openStore(), openStore());
        for (int round = 0; round < 10; round++) {
            List<Row> rows = numbered("round" + round, 12);
            insert(nodes.get(0), rows.subList(3, 9));
            List<Row> before = nodes.get(0).read(rows.stream().map(Row::key).toList());
            List<Row> after = before.stream().map(row -> raise(row).after()).toList();

            List<List<Row>> won = together(thread -> {
                List<Row> mine = new ArrayList<>(before);
                mine.remove(3 * thread);
                Collections.shuffle(mine, new Random(thread));
                List<Boolean> made = nodes.get(thread % 2)
                        .tryUpdate(mine.stream().map(Row::key).toList(), read -> {
                            assertThat(read).allMatch(row -> before.contains(row) || after.contains(row));
                            return mine.stream().map(RowStoreContract::raise).toList();
                        });
                return IntStream.range(0, mine.size())
                        .filter(made::get)
                        .mapToObj(mine::get)
                        .toList();
            });

            assertThat(won.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(before);
            assertThat(nodes.get(1).list(List.of("round" + round), null, 20))
                    .containsExactlyInAnyOrderElementsOf(after);
        }
    }

    /** The limit is wide enough for a server's clock, and catches a wrong unit or time zone. */
    @Test
    public void tellsTheTimeInEpochMilliseconds() {
        long difference = openStore().now() - System.currentTimeMillis();

        assertThat(Duration.ofMillis(difference).abs()).isLessThan(Duration.ofMinutes(5));
    }

    private static Row row(CounterKey key, long highWater) {
        return Row.absent(key).withHighWater(highWater);
    }

    /** Rows whose keys a careless store would merge, and one with the longest key. */
    private static List<Row> similarRows() {
        List<Row> rows = new ArrayList<>();
        for (String text :
                List.of("a", "A", "a ", "e", "é", "订", "单", "😀", "😁", "%", "_", "*", "'", "\\", "a:b", ":")) {
            for (CounterKey key : List.of(
                    new CounterKey(text, "", ""), new CounterKey("a", text, ""), new CounterKey("a", "", text))) {
                rows.add(row(key, rows.size()));
            }
        }
        rows.add(row(
                new CounterKey(
                        "订".repeat(CounterKey.MAX_NAME),
                        "订".repeat(CounterKey.MAX_SCOPE),
                        "p".repeat(CounterKey.MAX_PERIOD)),
                1));
        return rows;
    }

    private static RowChange raise(Row row) {
        return new RowChange(row, row.withHighWater(row.highWater() + 1));
    }

    private static List<Boolean> raiseAll(RowStore store, List<CounterKey> keys) {
        return store.tryUpdate(
                keys, rows -> rows.stream().map(RowStoreContract::raise).toList());
    }

    private static List<Row> numbered(String name, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> row(new CounterKey(name, "tenant=" + i, ""), i))
                .toList();
    }

    private static RowChange insertOf(Row row) {
        return new RowChange(Row.absent(row.key()), row);
    }

    private static void insert(RowStore store, List<Row> rows) {
        assertThat(store.compareAndSet(
                        rows.stream().map(RowStoreContract::insertOf).toList()))
                .hasSameSizeAs(rows)
                .containsOnly(true);
    }

    private static List<Row> pages(RowStore store, String... prefix) {
        int size = 4;
        List<Row> all = new ArrayList<>(store.list(List.of(prefix), null, size));
        for (int full = size; all.size() >= full && full < 100; full += size) {
            assertThat(all).as("the rows of pages with a limit of %d", size).hasSize(full);
            all.addAll(store.list(List.of(prefix), all.get(full - 1).key(), size));
        }
        return all;
    }

    private static <T> List<T> together(IntFunction<T> call) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Callable<T>> tasks = IntStream.range(0, THREADS)
                .<Callable<T>>mapToObj(thread -> () -> {
                    start.await();
                    return call.apply(thread);
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(tasks)) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }
}
