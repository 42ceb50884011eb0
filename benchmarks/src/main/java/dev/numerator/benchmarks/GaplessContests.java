package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.numerator.Sequence;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.incrementer.MySQLMaxValueIncrementer;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction that takes gapless numbers. */
final class GaplessContests {

    private final StarterApplication application;
    private final JdbcTemplate jdbc;
    private final DataSource dataSource;
    private final TransactionTemplate transactions;

    GaplessContests(StarterApplication application) {
        this.application = application;
        this.dataSource = application.context.getBean(DataSource.class);
        this.jdbc = new JdbcTemplate(dataSource);
        this.transactions = new TransactionTemplate(new JdbcTransactionManager(dataSource));
        jdbc.execute("CREATE TABLE counter (name VARCHAR(20) PRIMARY KEY, last_number BIGINT NOT NULL)");
        addCounter(Names.ONE);
    }

    /** The two usual ways differ little, so the doors share them out. */
    Contest of(Door door) {
        if (door == Door.MANY_NAMES) {
            return manyNames();
        }
        Sequence handle = application.generator.sequence(Names.ONE);
        Call limit = inTransaction(() -> limit(Names.ONE));
        if (door == Door.NAME) {
            Call ours = inTransaction(() -> application.generator.nextLong(Names.ONE));
            return new Contest(ours, Kind.GAPLESS.peer, inTransaction(this::increment), limit, 1, true);
        }
        int count = door == Door.BATCH ? Door.BATCH_SIZE : 1;
        Call ours = count == 1 ? inTransaction(handle::nextLong) : inTransaction(() -> handle.nextLongs(count));
        return new Contest(ours, "FOR UPDATE", inTransaction(() -> lockAndAdd(Names.ONE, count)), limit, count, true);
    }

    private Contest manyNames() {
        Names.ALL.parallelStream()
                .forEach(name -> transactions.executeWithoutResult(status -> {
                    application.generator.nextLong(name);
                    addCounter(name);
                }));
        return new Contest(
                forEachName(application.generator::nextLong),
                "FOR UPDATE",
                forEachName(name -> lockAndAdd(name, 1)),
                forEachName(this::limit),
                1,
                true);
    }

    private void addCounter(String name) {
        jdbc.update("INSERT INTO counter VALUES (?, 0)", name);
    }

    /**
     * One bare UPDATE, which holds the row's lock until the commit. Only the server knows whether it has undone that UPDATE
     * since, so an empty statement before the commit stands for the cheapest way to ask.
     */
    int limit(String name) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                jdbc.update("DO 0");
            }
        });
        return jdbc.update("UPDATE counter SET last_number = last_number + 1 WHERE name = ?", name);
    }

    /** One incrementer per call: a shared one holds its monitor while it waits for the row, and deadlocks. */
    private long increment() {
        MySQLMaxValueIncrementer incrementer = new MySQLMaxValueIncrementer(dataSource, "counter", "last_number");
        incrementer.setUseNewConnection(false);
        return incrementer.nextLongValue();
    }

    /** Returns the number before the first new one. */
    long lockAndAdd(String name, int count) {
        long last = requireNonNull(
                jdbc.queryForObject("SELECT last_number FROM counter WHERE name = ? FOR UPDATE", Long.class, name));
        jdbc.update("UPDATE counter SET last_number = ? WHERE name = ?", last + count, name);
        return last;
    }

    private Call forEachName(Function<String, Object> work) {
        return (names, sink) -> sink.consume(transactions.execute(status -> work.apply(names.next())));
    }

    private Call inTransaction(Supplier<Object> work) {
        return (names, sink) -> sink.consume(transactions.execute(status -> work.get()));
    }
}
