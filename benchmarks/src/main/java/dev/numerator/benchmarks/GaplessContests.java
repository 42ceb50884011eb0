package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.numerator.Sequence;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.incrementer.MySQLMaxValueIncrementer;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction that takes gapless numbers. The limit is a transaction with one bare UPDATE. */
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
        jdbc.execute("CREATE TABLE counter (id INT PRIMARY KEY, last_number BIGINT NOT NULL)");
        jdbc.update("INSERT INTO counter VALUES (1, 0)");
    }

    /** The two usual ways differ little, so the doors share them out. */
    Contest of(Door door) {
        Sequence handle = application.generator.sequence(Names.ONE);
        Call limit = inTransaction(() -> jdbc.update("UPDATE counter SET last_number = last_number + 1 WHERE id = 1"));
        if (door == Door.NAME) {
            Call ours = inTransaction(() -> application.generator.nextLong(Names.ONE));
            return new Contest(ours, Kind.GAPLESS.peer, inTransaction(this::increment), limit, 1, true);
        }
        int count = door == Door.BATCH ? Door.BATCH_SIZE : 1;
        Call ours = count == 1 ? inTransaction(handle::nextLong) : inTransaction(() -> handle.nextLongs(count));
        return new Contest(ours, "FOR UPDATE", inTransaction(() -> lockAndAdd(count)), limit, count, true);
    }

    /** One incrementer per call: a shared one holds its monitor while it waits for the row, and deadlocks. */
    private long increment() {
        MySQLMaxValueIncrementer incrementer = new MySQLMaxValueIncrementer(dataSource, "counter", "last_number");
        incrementer.setUseNewConnection(false);
        return incrementer.nextLongValue();
    }

    /** Returns the number before the first new one. */
    long lockAndAdd(int count) {
        long last = requireNonNull(
                jdbc.queryForObject("SELECT last_number FROM counter WHERE id = 1 FOR UPDATE", Long.class));
        jdbc.update("UPDATE counter SET last_number = ? WHERE id = 1", last + count);
        return last;
    }

    private Call inTransaction(Supplier<Object> work) {
        return (names, sink) -> sink.consume(transactions.execute(status -> work.get()));
    }
}
