package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.numerator.Sequence;
import dev.numerator.SequenceStatus;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.internal.engine.SequenceEngine;
import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import dev.numerator.testing.Together;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Rounds of many tenants' counters, from the application down to every database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ManyCountersContract {

    @AutoClose
    private final TestDatabase database;

    @AutoClose("shutdownNow")
    private final ExecutorService callers = Executors.newCachedThreadPool();

    ManyCountersContract(Engine engine) {
        database = new TestDatabase(engine);
    }

    @AfterEach
    void stopNodes() {
        database.stopNodes();
    }

    private Node start(String name, String... more) {
        String pattern = "numerator.sequences." + name + ".pattern={tenant}-{seq:6}";
        return database.start(Stream.concat(Stream.of(pattern, "numerator.timeout=9s"), Stream.of(more))
                .toArray(String[]::new));
    }

    private static Sequence tenant(Node node, String name, int tenant) {
        return node.generator().sequence(name).with("tenant", "t" + tenant);
    }

    private static SequenceStatus status(Node node, String name) {
        return node.bean(SequenceEngine.class).monitor().status(name).orElseThrow();
    }

    @Test
    void nodesThatBeginTheSameTenantsAtOnceRepeatNothing() throws Exception {
        List<Node> nodes = List.of(start("race"), start("race"), start("race"));

        List<List<String>> serials = Together.run(300, thread -> {
            Sequence sequence = tenant(nodes.get(thread % 3), "race", thread / 3);
            return Stream.generate(sequence::next).limit(10).toList();
        });

        assertThat(serials.stream().flatMap(List::stream)).hasSize(3000).doesNotHaveDuplicates();
    }

    @Test
    void evictionAndShutdownLeaveNoGap() throws Exception {
        for (int run = 0; run < 2; run++) {
            try (Node node = start("lone", "numerator.max-counters=100")) {
                for (int turn = 1; turn <= 2; turn++) {
                    assertThat(Together.run(
                                    300, thread -> tenant(node, "lone", thread).next()))
                            .hasSize(300)
                            .map(serial -> serial.substring(serial.indexOf('-')))
                            .containsOnly("-00000" + (2 * run + turn));
                }
            }
        }
    }

    @Test
    void callersOfLockedRowsWaitWhileOthersAreServed() throws Exception {
        try (Node first = start("locked")) {
            Together.run(41, thread -> tenant(first, "locked", thread).next());
        }
        Node node = start("locked");
        List<CompletableFuture<String>> calls;
        try (Connection other = DriverManager.getConnection(database.url(), database.user(), database.password());
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            for (int i = 0; i < 40; i++) {
                statement.executeUpdate("UPDATE numerator_sequence SET version = version + 1"
                        + " WHERE name = 'locked' AND scope_key = 'tenant=t" + i + "' AND period_key = ''");
            }
            calls = IntStream.range(0, 40)
                    .mapToObj(i -> CompletableFuture.supplyAsync(tenant(node, "locked", i)::next, callers))
                    .toList();
            await().until(() -> status(node, "locked").waits() == 40);

            assertThat(tenant(node, "locked", 40).next()).isEqualTo("t40-000002");
            assertThat(tenant(node, "locked", 41).next()).isEqualTo("t41-000001");
            assertThat(node.generator().nextLong("unrelated")).isOne();
            assertThat(calls).noneMatch(CompletableFuture::isDone);
            other.rollback();
        }

        assertThat(calls).map(CompletableFuture::join).allMatch(serial -> serial.endsWith("-000002"));
    }

    /** On MySQL and MariaDB this also locks the gaps between the rows, so that no row of that name can be inserted. */
    @Test
    void aLockOnAllRowsOfANameHoldsUpNoOtherName() throws Exception {
        try (Node first = start("whole")) {
            tenant(first, "whole", 0).next();
            // Rows on both sides, so that the locked gaps end before the other names.
            List.of("whold", "wholf").forEach(first.generator()::nextLong);
        }
        Node node = start("whole", "numerator.timeout=3s");
        try (Connection other = DriverManager.getConnection(database.url(), database.user(), database.password());
                Statement statement = other.createStatement()) {
            other.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            other.setAutoCommit(false);
            statement.execute("SELECT version FROM numerator_sequence WHERE name = 'whole' FOR UPDATE");
            List<Future<String>> arrivals = new CopyOnWriteArrayList<>();
            Runnable arrive = () -> arrivals.add(callers.submit(tenant(node, "whole", arrivals.size())::next));
            await().until(() -> {
                arrive.run();
                return status(node, "whole").state() == SequenceStatus.State.LOCKED;
            });

            for (int name = 0; name < 10; name++) {
                arrive.run();
                assertThat(node.generator().nextLong("beside" + name)).isOne();
            }
            other.rollback();
        }
    }

    @Test
    void aRestoreSuspendsOnlyTheTenantsOfARoundThatWereSetBack() throws Exception {
        Node node = start("restored");
        Together.run(40, thread -> tenant(node, "restored", thread).next());
        database.jdbc().update("DELETE FROM numerator_sequence WHERE name = 'restored' AND scope_key LIKE '%7'");

        Together.run(40, thread -> {
            Sequence sequence = tenant(node, "restored", thread);
            if (thread % 10 != 7) {
                return assertThat(sequence.nextBatch(10)).endsWith("t" + thread + "-000011");
            }
            assertThatThrownBy(() -> sequence.nextBatch(10)).isInstanceOf(SequenceSuspendedException.class);
            sequence.advanceTo(100);
            return assertThat(sequence.next()).endsWith("-000101");
        });

        await().until(() -> status(node, "restored").state() == SequenceStatus.State.READY);
    }

    @Test
    void aWidthInUseIsRespectedByOtherNodes() {
        try (Node padded = database.start()) {
            assertThat(padded.generator().next("wide", 6)).isEqualTo("000001");
        }
        Node batches = database.start();
        for (int batch = 0; batch < 3; batch++) {
            batches.generator().sequence("wide").nextLongs(100_000);
        }

        assertThat(database.start().generator().next("wide", 6)).startsWith("30");
    }
}
