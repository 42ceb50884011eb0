package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.numerator.Numerator;
import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceLockException;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import dev.numerator.test.RowStoreContract;
import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.OptimisticLockingFailureException;

/** The published store contract, and what the JDBC store adds to it, on a store opened as plain Java does. */
abstract class JdbcStoreContract extends RowStoreContract {

    private static final Row ORDER = Row.absent(new CounterKey("order", "", "")).withHighWater(100);
    private static final Row INVOICE =
            Row.absent(new CounterKey("invoice", "", "")).withHighWater(100);

    private final TestDatabase database;
    private final HikariDataSource pool = new HikariDataSource();
    private final SpiedSource source;
    private final List<JdbcRowStore> stores = new ArrayList<>();

    /** With {@code serializable}, the application's connections are SERIALIZABLE and have auto-commit off. */
    JdbcStoreContract(Engine engine, boolean serializable) {
        database = new TestDatabase(engine);
        source = new SpiedSource(database) {
            @Override
            protected Connection getConnectionFromDriver(Properties properties) throws SQLException {
                Connection connection = super.getConnectionFromDriver(properties);
                if (serializable) {
                    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                    connection.setAutoCommit(false);
                }
                return connection;
            }
        };
        pool.setDataSource(source);
        pool.setAutoCommit(!serializable);
        pool.setTransactionIsolation(serializable ? "TRANSACTION_SERIALIZABLE" : null);
    }

    @Override
    protected RowStore openStore() {
        return open(Duration.ofSeconds(30));
    }

    @AfterEach
    void closeStores() {
        stores.forEach(JdbcRowStore::close);
        pool.close();
        database.close();
    }

    @Test
    void plainJavaIssuesNumbers() {
        try (JdbcRowStore store = JdbcRowStore.open(pool);
                Numerator numbers = Numerator.builder(store, SequenceCatalog.of(ZoneOffset.UTC, List.of()))
                        .build()) {
            assertThat(numbers.nextLong("order")).isOne();
        }
        assertThat(database.jdbc().queryForList("SELECT name FROM numerator_sequence", String.class))
                .contains("order");
    }

    @Test
    void aRowOfALaterFormatIsNeverChanged() {
        RowStore store = openStore();
        store.compareAndSet(List.of(insertOf(ORDER)));
        database.jdbc().update("UPDATE numerator_sequence SET format_version = 3");
        List<Map<String, Object>> before = database.jdbc().queryForList("SELECT * FROM numerator_sequence");

        for (RowChange change : List.of(
                insertOf(ORDER),
                new RowChange(ORDER, ORDER.withHighWater(200)),
                new RowChange(ORDER, Row.absent(ORDER.key())))) {
            assertThat(store.compareAndSet(List.of(change))).containsExactly(false);
            assertThat(store.tryUpdate(List.of(), none -> List.of(change))).containsExactly(false);
        }

        assertThat(database.jdbc().queryForList("SELECT * FROM numerator_sequence"))
                .isEqualTo(before);
        assertThatThrownBy(() -> store.read(List.of(ORDER.key()))).hasMessageContaining("format_version 3");
    }

    @Test
    void aRoundWritesTheRowsBesideOneOfALaterFormat() {
        RowStore store = openStore();
        List<CounterKey> keys = TestRounds.tenants(3);
        List<RowChange> inserts = TestRounds.raise(store.read(keys));
        TestRounds.run(store, keys.subList(0, 1));
        List<RowChange> updates =
                TestRounds.raise(inserts.stream().map(RowChange::after).toList());
        database.jdbc().update("UPDATE numerator_sequence SET format_version = 3");
        String later = "SELECT * FROM numerator_sequence WHERE format_version = 3";
        Map<String, Object> before = database.jdbc().queryForMap(later);

        assertThat(store.tryUpdate(List.of(), none -> inserts)).containsExactly(false, true, true);
        assertThat(store.tryUpdate(List.of(), none -> updates)).containsExactly(false, true, true);

        assertThatThrownBy(() -> TestRounds.run(store, keys)).hasMessageContaining("format_version 3");
        assertThat(database.jdbc().queryForMap(later)).isEqualTo(before);
    }

    /** A wait would end with an exception, as the rows stay locked. */
    @Test
    void aRoundPassesOverLockedRows() throws SQLException {
        RowStore store = openStore();
        List<CounterKey> keys = TestRounds.tenants(100);
        List<CounterKey> locked = keys.subList(0, 40);
        TestRounds.run(store, keys.subList(0, 80));

        try (Connection holder = database.jdbc().getDataSource().getConnection();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            for (CounterKey key : locked) {
                statement.execute("SELECT * FROM numerator_sequence WHERE name = 'round' AND scope_key = '"
                        + key.scope() + "' AND period_key = '' FOR UPDATE");
            }

            assertThat(TestRounds.run(store, keys))
                    .isEqualTo(keys.stream().map(key -> !locked.contains(key)).toList());
            assertThat(TestRounds.run(store, locked.subList(0, 1))).containsExactly(false);
            holder.rollback();
        }

        assertThat(TestRounds.run(store, locked)).containsOnly(true);
        assertThat(store.read(keys.subList(0, 80))).map(Row::highWater).containsOnly(1L);
    }

    @Test
    void aRoundThatMeetsAnUncommittedInsertEndsInTimeAndWritesNothing() throws SQLException {
        RowStore store = open(Duration.ofSeconds(3));
        List<CounterKey> keys = TestRounds.tenants(100);

        try (Connection holder = database.jdbc().getDataSource().getConnection();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute(
                    "INSERT INTO numerator_sequence (name, scope_key, high_water) VALUES ('round', 'tenant=50', 1)");

            assertThatThrownBy(() -> TestRounds.run(store, keys))
                    .isInstanceOf(SequenceLockException.class)
                    .message()
                    .hasSizeLessThan(1_000);
            holder.rollback();
        }

        assertThat(store.read(keys)).noneMatch(Row::exists);
    }

    /** The round's own connection changes a locked row, as another could if the database's locks failed. */
    @Test
    void aRoundDoesNotOverwriteARowThatChangedUnderItsLock() throws SQLException {
        RowStore store = openStore();
        List<CounterKey> keys = TestRounds.tenants(3);
        TestRounds.run(store, keys);
        // The first connection to H2 only keeps its database open.
        Connection own = source.open().get(source.open().size() - 1);
        AtomicInteger statements = new AtomicInteger();
        source.hook = method -> {
            if (method.equals("prepareStatement") && statements.incrementAndGet() == 3) {
                try (Statement statement = own.createStatement()) {
                    statement.execute("UPDATE numerator_sequence SET version = 2 WHERE scope_key = 'tenant=1'");
                }
            }
        };

        if (writesRowByRow()) {
            assertThat(TestRounds.run(store, keys)).containsExactly(true, false, true);
        } else {
            assertThatThrownBy(() -> TestRounds.run(store, keys)).isInstanceOf(OptimisticLockingFailureException.class);
            assertThat(store.read(keys)).map(Row::version).containsOnly(1L);
        }
        assertThat(store.read(keys).get(1).highWater()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1_000})
    void aRoundsStatementsDoNotGrowWithItsRows(int rows) {
        RowStore store = openStore();
        int writes = writesRowByRow() ? rows : 1;
        List<String> calls = new CopyOnWriteArrayList<>();
        source.hook = calls::add;

        // New rows are read and written. Existing ones are also locked.
        for (int queries = 1; queries <= 2; queries++) {
            calls.clear();
            TestRounds.run(store, TestRounds.tenants(rows));

            assertThat(calls).containsOnlyOnce("commit").doesNotContain("createStatement");
            assertThat(calls).filteredOn("prepareStatement"::equals).hasSize(queries + writes);
        }
    }

    /** Released nodes lock a row with SELECT FOR UPDATE. */
    @Test
    void aLockedRowCanBeReadAndEndsAWriteInTime() throws SQLException {
        RowStore store = open(Duration.ofSeconds(3));
        store.compareAndSet(List.of(insertOf(ORDER)));
        RowChange raise = new RowChange(ORDER, ORDER.withHighWater(200));

        try (Connection holder = database.jdbc().getDataSource().getConnection();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("SELECT * FROM numerator_sequence WHERE name = 'order' AND scope_key = ''"
                    + " AND period_key = '' FOR UPDATE");
            assertThat(store.read(List.of(ORDER.key()))).containsExactly(ORDER);
            assertEndsAsALock(() -> store.compareAndSet(List.of(insertOf(INVOICE), raise)));
            assertThat(store.read(List.of(INVOICE.key()))).noneMatch(Row::exists);

            statement.execute("INSERT INTO numerator_sequence (name, high_water) VALUES ('invoice', 1)");
            assertEndsAsALock(() -> store.compareAndSet(List.of(insertOf(INVOICE))));
            holder.rollback();
        }

        assertThat(store.compareAndSet(List.of(insertOf(INVOICE), raise))).containsExactly(true, true);
    }

    @Test
    void aLockedTableEndsAReadInTime() throws SQLException {
        assumeTrue(database.engine() != Engine.H2, "H2 has no statement that locks a table");
        RowStore store = open(Duration.ofSeconds(3));

        try (Connection holder = database.jdbc().getDataSource().getConnection();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute(
                    "LOCK TABLE numerator_sequence" + (database.engine() == Engine.POSTGRESQL ? "" : " WRITE"));

            assertEndsAsALock(() -> store.read(List.of(ORDER.key())));
        }
    }

    @Test
    void aThousandKeysAreReadWithOneStatement() {
        RowStore store = openStore();
        List<String> calls = new CopyOnWriteArrayList<>();
        source.hook = calls::add;

        store.read(IntStream.range(0, 1_000)
                .mapToObj(i -> new CounterKey("n" + i, "", ""))
                .toList());

        assertThat(calls).containsOnlyOnce("prepareStatement").doesNotContain("createStatement", "setAutoCommit");
        assertThat(calls.contains("commit"))
                .isEqualTo(database.engine().dialect().sendsAutoCommit());
    }

    private boolean writesRowByRow() {
        return database.engine() == Engine.H2;
    }

    private RowStore open(Duration timeout) {
        JdbcRowStore store = JdbcRowStore.open(pool, JdbcRowStore.DEFAULT_TABLE, timeout);
        stores.add(store);
        return store;
    }

    /** The limit is 1 s, and MySQL may take a second more. */
    private static void assertEndsAsALock(Runnable call) {
        long began = System.nanoTime();
        assertThatThrownBy(call::run).isInstanceOf(SequenceLockException.class);
        assertThat(Duration.ofNanos(System.nanoTime() - began))
                .isBetween(Duration.ofMillis(900), Duration.ofSeconds(3));
    }

    private static RowChange insertOf(Row row) {
        return new RowChange(Row.absent(row.key()), row);
    }
}
