package dev.numerator.jdbc;

import dev.numerator.store.CounterKey;
import dev.numerator.store.RowStore;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionException;

/**
 * The table on H2, MySQL, MariaDB or PostgreSQL.
 *
 * <p>Every transaction runs on a connection that the application never sees, under a transaction manager of our own. So
 * a caller cannot roll a reservation back, we cannot commit a caller's work, and neither waits for the other's pool.
 */
public class JdbcRowStore implements RowStore, AutoCloseable {

    /** The table's name, unless configured. */
    public static final String DEFAULT_TABLE = "numerator_sequence";

    /** No caller waits for start-up, and DDL can be slow. */
    private static final Timeouts START_UP = new Timeouts(30);

    private final PrivatePool pool;
    private final @Nullable DataSource origin;
    private final String table;
    private final OwnTransaction transaction;
    private final JdbcTemplate jdbc;
    private final Statements sql;
    private final boolean checkpoint;

    private JdbcRowStore(PrivatePool pool, @Nullable DataSource origin, String table, Timeouts timeouts) {
        this.pool = pool;
        this.origin = origin;
        this.table = table;
        try {
            DataSource patient = pool.connections(START_UP);
            Dialect dialect = PrivatePool.dialect(patient);
            OwnTransaction setUp = OwnTransaction.over(patient);
            JdbcTemplate setUpJdbc = START_UP.template(patient);
            this.checkpoint = dialect == Dialect.H2 && setUp.run(() -> H2Checkpoint.isNeeded(setUpJdbc));
            new TableSetup(setUp, setUpJdbc, dialect, table).prepare();

            DataSource connections = pool.connections(timeouts);
            this.transaction = OwnTransaction.over(connections);
            this.jdbc = timeouts.template(connections);
            this.sql = new Statements(dialect, table, timeouts.statementSeconds());
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /**
     * Opens the store in the database of a {@code DataSource}, without borrowing from its pool. Creates the table if it
     * is missing.
     *
     * @param timeout the generator's timeout, from which those of statements and sockets follow
     * @throws dev.numerator.SequenceConfigurationException if the pool, the database or the table is unusable
     */
    public static JdbcRowStore open(DataSource dataSource, String table, Duration timeout) {
        TableSetup.checkName(table);
        Timeouts timeouts = Timeouts.within(timeout);
        return new JdbcRowStore(
                PrivatePool.like(dataSource, timeouts), DataSourceOrigin.of(dataSource), table, timeouts);
    }

    /** Like {@link #open(DataSource, String, Duration)}, in the database at a JDBC URL. */
    public static JdbcRowStore open(
            String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String driverClassName,
            String table,
            Duration timeout) {
        TableSetup.checkName(table);
        Timeouts timeouts = Timeouts.within(timeout);
        return new JdbcRowStore(
                PrivatePool.at(url, username, password, driverClassName, timeouts), null, table, timeouts);
    }

    @Override
    public <T> T inTransaction(Function<Rows, T> work) {
        try {
            return transaction.run(() -> {
                if (checkpoint) {
                    H2Checkpoint.afterCommit(jdbc);
                }
                return work.apply(new JdbcRows(jdbc, sql));
            });
        } catch (TransactionException e) {
            // Even the rollback or commit failed, as when H2's exit hook has closed the database under the pool.
            pool.renew();
            throw e;
        }
    }

    @Override
    public String advanceStatement(CounterKey key, long value) {
        return sql.advance(key, value);
    }

    /** Whether this is that table. A store opened by URL never claims so, as equal URLs need not mean one schema. */
    boolean isIn(Supplier<@Nullable DataSource> database, String otherTable) {
        DataSource other = origin == null || !table.equals(otherTable) ? null : database.get();
        return other != null && DataSourceOrigin.behindProxies(other).equals(origin);
    }

    /** Closes the private pool, and nothing of the application's. */
    @Override
    public void close() {
        pool.close();
    }
}
