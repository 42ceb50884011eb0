package dev.numerator.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.store.RangeStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** Connections that nobody else uses: a small pool of our own, or new ones from a source that has no pool. */
final class PrivatePool implements AutoCloseable {

    /** The property that remedies an unusable {@code DataSource}. */
    static final String PROPERTY = "numerator.datasource";

    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final AtomicInteger POOLS = new AtomicInteger();

    /** A Hikari pool is always our own. */
    private final DataSource source;

    private PrivatePool(DataSource source) {
        this.source = source;
    }

    /** Connections to the same database, and with the same settings, as the application's. */
    static PrivatePool like(DataSource application, Timeouts timeouts) {
        DataSource origin = DataSourceOrigin.of(application);
        if (origin instanceof HikariDataSource hikari) {
            HikariConfig config = new HikariConfig();
            hikari.copyStateTo(config);
            return start(config, timeouts);
        }
        return new PrivatePool(origin);
    }

    static PrivatePool at(
            String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String driverClassName,
            Timeouts timeouts) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setUsername(username);
        config.setPassword(password);
        if (driverClassName != null) {
            try {
                config.setDriverClassName(driverClassName);
            } catch (RuntimeException e) {
                throw new SequenceConfigurationException(
                        null,
                        PROPERTY + ".driver-class-name",
                        driverClassName,
                        "cannot be loaded",
                        "Add the driver to the class path, or remove the setting to have it found by the URL");
            }
        }
        return start(config, timeouts);
    }

    /** The dialect of the database behind the connections. */
    static Dialect dialect(DataSource connections) {
        try (Connection connection = connections.getConnection()) {
            return Dialect.of(connection.getMetaData());
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    /** A new {@code DataSource}, so that Spring never takes its transactions for the application's. */
    DataSource connections(Timeouts timeouts) {
        DataSource bounded = new DelegatingDataSource(source) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = borrow(timeouts);
                try {
                    connection.setNetworkTimeout(Runnable::run, timeouts.networkMillis());
                    return connection;
                } catch (SQLException | RuntimeException e) {
                    connection.close();
                    throw e;
                }
            }
        };
        if (!(source instanceof HikariDataSource)) {
            return bounded;
        }
        // Answers with the pool's presets, where a driver would ask the server in every transaction.
        LazyConnectionDataSourceProxy preset = new LazyConnectionDataSourceProxy();
        preset.setTargetDataSource(bounded);
        preset.setDefaultAutoCommit(false);
        preset.setDefaultTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return preset;
    }

    /** Replaces the pooled connections, each as soon as it is free. */
    void renew() {
        if (source instanceof HikariDataSource pool && !pool.isClosed()) {
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }

    @Override
    public void close() {
        if (source instanceof HikariDataSource pool) {
            pool.close();
        }
    }

    /**
     * The wait is given per call because Hikari copies a configured one into DriverManager's login time-out. That is
     * JVM-wide, so ours would cut the application's logins short.
     */
    private Connection borrow(Timeouts timeouts) throws SQLException {
        return source instanceof HikariDataSource pool && !pool.isClosed()
                ? ((HikariPool) pool.getHikariPoolMXBean()).getConnection(timeouts.statementMillis())
                : source.getConnection();
    }

    private static PrivatePool start(HikariConfig config, Timeouts timeouts) {
        detach(config);
        presetTransactions(config);
        config.setMaximumPoolSize(RangeStore.CONCURRENCY);
        config.setIdleTimeout(IDLE.toMillis());
        config.setValidationTimeout(timeouts.statementMillis());
        // The first connection may take its time, and is kept for the rest of start-up.
        config.setInitializationFailTimeout(Math.max(1, config.getInitializationFailTimeout()));
        config.setMinimumIdle(1);
        // An in-memory database ends with its last connection.
        boolean inMemory = String.valueOf(config.getJdbcUrl()).startsWith("jdbc:h2:mem:");
        if (inMemory) {
            config.setMaxLifetime(0);
        }

        try {
            HikariDataSource pool = new HikariDataSource(config);
            pool.setMinimumIdle(inMemory ? 1 : 0);
            return new PrivatePool(pool);
        } catch (RuntimeException e) {
            throw unreachable(e);
        }
    }

    /** Drops what ties a copied configuration to the application's pool and its monitoring. */
    private static void detach(HikariConfig config) {
        config.setPoolName("numerator-pool-" + POOLS.incrementAndGet());
        config.setRegisterMbeans(false);
        if (config.getMetricRegistry() != null) {
            config.setMetricRegistry(null);
        }
        config.setMetricsTrackerFactory(null);
        config.setHealthCheckRegistry(null);
        config.setScheduledExecutor(null);
        config.setAllowPoolSuspension(false);
        config.setLeakDetectionThreshold(0);
    }

    private static void presetTransactions(HikariConfig config) {
        config.setAutoCommit(false);
        config.setReadOnly(false);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        // On PostgreSQL a rollback would undo the session's set-up. Hikari commits it only after an init statement.
        config.setIsolateInternalQueries(true);
        if (config.getSchema() != null && config.getConnectionInitSql() == null) {
            config.setConnectionInitSql("SELECT 1");
        }
    }

    private static SequenceConfigurationException unreachable(Exception failure) {
        return new SequenceConfigurationException(
                null,
                PROPERTY,
                null,
                "cannot connect to the database: " + Failures.describe(failure),
                "Check that it is up, and check the URL, driver, user name and password under numerator.datasource or,"
                        + " if that is not set, those of the application's DataSource");
    }
}
