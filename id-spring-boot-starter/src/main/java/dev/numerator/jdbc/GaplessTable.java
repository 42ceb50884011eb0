package dev.numerator.jdbc;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.store.CounterKey;
import java.sql.SQLException;
import java.util.OptionalLong;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.TransactionException;

/**
 * The table in one of the application's databases. A counter's row stays locked from its move to the end of the
 * caller's transaction, so the next caller starts from what that one committed, and from nothing that it rolled back.
 */
final class GaplessTable {

    private final DataSource dataSource;

    /** The same pool under another identity, so that a transaction of ours is never taken for the application's. */
    private final DataSource own;

    private final OwnTransaction transaction;
    private final Mover mover;
    private final boolean checkpoint;

    GaplessTable(DataSource dataSource, String table, Watchdog watchdog) {
        this.dataSource = dataSource;
        this.own = new DelegatingDataSource(Wrappers.peel(dataSource)) {};
        this.transaction = OwnTransaction.over(own);
        // No query time-out: H2 would keep it for the rest of the pooled session.
        JdbcTemplate jdbc = new JdbcTemplate(own);
        Dialect dialect = PrivatePool.dialect(own);
        this.checkpoint = dialect == Dialect.H2 && transaction.run(() -> H2Checkpoint.isNeeded(jdbc));
        new TableSetup(transaction, jdbc, dialect, table).prepare();
        Statements sql = new Statements(dialect, table, 1);
        this.mover = switch (dialect) {
            case H2 -> new H2Mover(sql, table);
            case POSTGRESQL -> new PostgreSqlMover(sql, table, watchdog);
            case MYSQL, MARIADB ->
                new MySqlMover(
                        sql,
                        table,
                        transaction.run(() -> String.valueOf(jdbc.queryForObject("SELECT DATABASE()", String.class))),
                        watchdog);
        };
    }

    DataSource dataSource() {
        return dataSource;
    }

    OptionalLong apply(CallerTransaction caller, Move move) {
        long allowed = move.millisLeft();
        if (checkpoint) {
            caller.onCommit(this, () -> H2Checkpoint.run(caller.connection(), own));
        }
        try {
            return mover.apply(caller, move);
        } catch (SQLException e) {
            throw caller.doom(translate(move.key(), allowed, e));
        }
    }

    /** For a caller that has no transaction. */
    void applyAlone(Move move) {
        String name = move.key().name();
        try {
            transaction.run(() -> apply(CallerTransaction.on(own, name), move));
        } catch (TransactionException e) {
            throw new SequenceUnavailableException(name, "its database failed: " + Failures.describe(e), e);
        }
    }

    private SequenceException translate(CounterKey key, long allowedMillis, SQLException failure) {
        String counter = "the gapless counter" + key.qualifier();
        String end = ": " + Failures.describe(failure) + ". This transaction cannot commit; run it again.";
        return mover.isConflict(failure)
                ? new SequenceLockException(
                        key.name(),
                        "another transaction held " + counter + " for over " + allowedMillis
                                + " ms (numerator.timeout), deadlocked with this one, or moved it after this one's"
                                + " snapshot" + end,
                        failure)
                : new SequenceUnavailableException(key.name(), counter + " could not be moved" + end, failure);
    }
}
