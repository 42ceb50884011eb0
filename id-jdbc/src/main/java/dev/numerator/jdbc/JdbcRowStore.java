package dev.numerator.jdbc;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceGenerator;
import dev.numerator.SequenceLockException;
import dev.numerator.jdbc.PreparedTable.Session;
import dev.numerator.jdbc.dialect.Dialect;
import dev.numerator.jdbc.dialect.Failures;
import dev.numerator.jdbc.dialect.Timeouts;
import dev.numerator.jdbc.pool.ConnectionPool;
import dev.numerator.jdbc.pool.Connector;
import dev.numerator.jdbc.pool.DataSourceOrigin;
import dev.numerator.jdbc.pool.DatabaseAddress;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import dev.numerator.store.RowStore;
import dev.numerator.store.StoreLifecycle;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.TransactionException;
import org.springframework.util.function.SingletonSupplier;

/**
 * Keeps the counters in a table of H2, MySQL, MariaDB or PostgreSQL. Without Spring Boot, {@link #open(DataSource) open}
 * it, pass it to {@code Numerator.builder}, and close it after the generator.
 *
 * <p>It uses connections that the application never sees, under a transaction manager of its own. So a caller cannot roll
 * a reservation back, the store cannot commit a caller's work, and neither waits for the other's pool.
 *
 * <p>It pools connections only from {@link #start} to {@link #stop}. At other times each call logs in for itself.
 */
public class JdbcRowStore implements RowStore, DurabilityRisks, StoreLifecycle {
    /** The table's name, unless configured. */
    public static final String DEFAULT_TABLE = Dialect.DEFAULT_TABLE;

    private static final Duration IDLE_LIMIT = Duration.ofMinutes(1);

    private final Connector connector;
    private final @Nullable DataSource origin;
    private final String table;
    private final Timeouts timeouts;
    private final @Nullable CircuitBreaker breaker;
    private final boolean pooled;
    private final ConnectionPool<Session> pool;

    /** Connects and prepares the table, until that has once succeeded. */
    private final SingletonSupplier<PreparedTable> preparation = SingletonSupplier.of(this::prepare);

    private volatile @Nullable PreparedTable prepared;

    /** An in-memory database ends with its last connection, so this one stays open until {@link #close}. */
    private volatile @Nullable Connection anchor;

    /** The name is that of one of several databases, and null for a database that stands alone. */
    private JdbcRowStore(
            Connector connector, @Nullable DataSource origin, @Nullable String name, String table, Duration timeout) {
        TableSetup.checkName(table);
        this.connector = connector;
        this.origin = origin;
        this.table = table;
        this.timeouts = Timeouts.within(timeout, name != null);
        this.pooled = origin == null || !DataSourceOrigin.isUnpooled(origin);
        this.pool = new ConnectionPool<>(connector, this::setUp, IDLE_LIMIT, timeouts);
        this.breaker = name == null
                ? null
                : new CircuitBreaker(name, () -> useConnection(session -> session.read(JdbcRows::now)));
    }

    /** Like {@link #open(DataSource, String, Duration)}, with the default table and the generator's default timeout. */
    public static JdbcRowStore open(DataSource dataSource) {
        return open(dataSource, DEFAULT_TABLE, SequenceGenerator.DEFAULT_TIMEOUT);
    }

    /**
     * Opens the store in the database of a {@code DataSource}, without borrowing from its pool. Creates the table if it
     * is missing. The store is started.
     *
     * @param timeout the generator's timeout, from which those of statements and sockets follow
     * @throws SequenceConfigurationException if the pool, the database or the table is unusable
     */
    public static JdbcRowStore open(DataSource dataSource, String table, Duration timeout) {
        JdbcRowStore store = of(dataSource, table, timeout);
        store.start();
        try {
            store.preparation.obtain();
            return store;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Like {@link #open(DataSource, String, Duration)}, but the store is stopped, and connects at its first use. */
    public static JdbcRowStore of(DataSource dataSource, String table, Duration timeout) {
        return new JdbcRowStore(
                DataSourceOrigin.connector(dataSource), DataSourceOrigin.peel(dataSource), null, table, timeout);
    }

    /** Like {@link #of(DataSource, String, Duration)}, in the database at a JDBC URL. */
    public static JdbcRowStore of(DatabaseAddress address, String table, Duration timeout) {
        return new JdbcRowStore(address, null, null, table, timeout);
    }

    /** The same for one of several databases. A node can start while it is down, and gives it up early if it is silent. */
    public static JdbcRowStore oneOfSeveral(DatabaseAddress address, String table, Duration timeout) {
        return new JdbcRowStore(address, null, address.property(), table, timeout);
    }

    @Override
    public List<Row> read(List<CounterKey> keys) {
        return use(session -> session.read(rows -> rows.read(keys)));
    }

    @Override
    public List<Boolean> compareAndSet(List<RowChange> changes) {
        return changes.isEmpty() ? List.of() : inTransaction(rows -> rows.compareAndSet(changes));
    }

    @Override
    public List<Boolean> tryUpdate(List<CounterKey> keys, Function<List<Row>, List<RowChange>> rule) {
        return use(session ->
                session.write(rows -> rows.batch().write(rule.apply(rows.read(keys))), made -> made.contains(true)));
    }

    @Override
    public List<Row> list(List<String> prefix, @Nullable CounterKey after, int limit) {
        return use(session -> session.read(rows -> rows.list(prefix, after, limit)));
    }

    @Override
    public long now() {
        return use(session -> session.read(JdbcRows::now));
    }

    @Override
    public Optional<RowChange> updateLocked(CounterKey key, UnaryOperator<Row> rule) {
        return inTransaction(rows -> {
            Row before = rows.lock(key);
            Row after = rule.apply(before);
            if (!after.equals(before)) {
                rows.write(after);
            }
            return Optional.of(new RowChange(before, after));
        });
    }

    @Override
    public String advanceStatement(CounterKey key, long value) {
        return JdbcRows.advanceStatement(preparation.obtain().dialect, table).apply(key, value)
                + (breaker == null ? "" : " -- in " + breaker.property);
    }

    /**
     * For Numerator's legacy tables: runs the work in a transaction that has nothing to do with any caller's. Returns only
     * when the commit is durable, and throws if it failed or its outcome is unknown.
     *
     * @throws SequenceLockException if another transaction holds a row for too long
     */
    public <T> T inTransaction(Function<JdbcRows, T> work) {
        return use(session -> session.write(work));
    }

    @Override
    public Map<String, String> durabilityRisks() {
        PreparedTable known = prepared;
        String risk = known == null ? null : known.risk();
        return risk == null ? Map.of() : Map.of(breaker == null ? "database" : breaker.property, risk);
    }

    /** Whether this store uses that table. One opened by URL never says so, as equal URLs need not mean one schema. */
    public boolean isIn(Supplier<@Nullable DataSource> database, String otherTable) {
        DataSource other = origin == null || !table.equals(otherTable) ? null : database.get();
        return other != null && DataSourceOrigin.peel(other).equals(origin);
    }

    /** Resumes pooling. A store that has connected before logs in now, as a call's time limit is too short for some. */
    @Override
    public void start() {
        if (pooled && pool.start() && prepared != null) {
            pool.warmUp(connector);
        }
    }

    @Override
    public void stop() {
        pool.stop();
    }

    /** Closes the store's connections for good, and nothing of the application's. */
    @Override
    public void close() {
        pool.close();
        JdbcUtils.closeConnection(anchor);
    }

    private <T> T use(Function<Session, T> work) {
        // Until the table is prepared, any failure counts as silence: the next call could wait as long as start-up may.
        return breaker == null
                ? useConnection(work)
                : breaker.call(() -> useConnection(work), () -> prepared == null ? 0 : timeouts.millis() / 2);
    }

    private <T> T useConnection(Function<Session, T> work) {
        try {
            preparation.obtain();
            return pool.use(work);
        } catch (DataAccessException | TransactionException e) {
            throw Failures.isLock(e)
                    ? new SequenceLockException(null, "A row is locked by another transaction: " + e.getMessage(), e)
                    : e;
        }
    }

    /** The very first login belongs to start-up, so the pool's time limits do not apply to it. */
    private PreparedTable prepare() {
        pool.checkOpen();
        try {
            return prepareOn(connector.open(null));
        } catch (SQLException e) {
            throw breaker == null ? Failures.unreachable(e) : breaker.unreachable(e);
        }
    }

    private PreparedTable prepareOn(Connection first) throws SQLException {
        try {
            PreparedTable ready = new PreparedTable(first, table, timeouts);
            if (pooled
                    && ready.dialect.endsWithLastConnection(first.getMetaData().getURL())) {
                anchor = first;
            }
            prepared = ready;
            pool.warmUp(anchor == null ? none -> first : connector);
            return ready;
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(first);
            throw e;
        }
    }

    private Session setUp(Connection connection) throws SQLException {
        return Objects.requireNonNull(prepared).new Session(connection);
    }
}
