package dev.numerator.jdbc;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.jdbc.dialect.Dialect;
import dev.numerator.jdbc.dialect.Durability;
import dev.numerator.jdbc.dialect.Timeouts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A table that exists and has been checked, and how connections are set up for it. It holds no connection itself. */
final class PreparedTable {
    private static final Log LOG = LogFactory.getLog("dev.numerator");

    final String name;
    final Dialect dialect;
    final Timeouts timeouts;

    private final Dialect.SetUp setUp;

    /** As of the last login. The settings can change, and a failover leads to another server. */
    private volatile Durability durability = Durability.SAFE;

    /** Checks the database and the table, and creates the table if it is missing. Leaves the connection open. */
    PreparedTable(Connection connection, String name, Timeouts timeouts) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, Timeouts.START_UP.networkMillis());
        this.name = name;
        this.dialect = Dialect.of(connection);
        this.timeouts = timeouts;
        this.setUp = dialect.setUp(timeouts);
        // Each statement is a transaction by itself, because to begin and end one takes up to six round trips.
        if (!connection.getAutoCommit()) {
            connection.setAutoCommit(true);
        }
        if (setUp.transaction().isEmpty()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        JdbcTemplate jdbc = Timeouts.START_UP.template(new SingleConnectionDataSource(connection, false));
        try {
            dialect.checkpoint(jdbc);
            new TableSetup(Supplier::get, jdbc, dialect, name).prepare();
            dialect.checkWrites(jdbc, name);
        } catch (SequenceConfigurationException e) {
            checkNotLost(connection);
            throw e;
        }
        checkNotLost(connection);
    }

    /** A check that lost its connection has shown neither that the table is fit nor that it is unfit. */
    private void checkNotLost(Connection connection) throws SQLException {
        if (connection.isClosed()) {
            throw new DataAccessResourceFailureException("The connection was lost during the check of " + name + ".");
        }
    }

    /** The setting that could undo a reservation at a power loss, and its remedy. */
    @Nullable
    String risk() {
        return durability.risk();
    }

    private synchronized void note(Durability latest) {
        if (latest.risk() != null && !latest.equals(durability)) {
            LOG.warn(latest.risk());
        }
        durability = latest;
    }

    /** One of Numerator's own connections, ready for use by one thread at a time. */
    final class Session implements TransactionSynchronization {
        private final Connection connection;
        private final JdbcTemplate jdbc;
        private final OwnTransaction transaction;

        Session(Connection connection) throws SQLException {
            this.connection = connection;
            DataSource single = new SingleConnectionDataSource(connection, false);
            this.jdbc = new JdbcTemplate(single);
            this.transaction = new OwnTransactionManager(single, "", true).proxy();
            // MySQL's driver would send even a setting that changes nothing.
            if (!connection.getAutoCommit()) {
                connection.setAutoCommit(true);
            }
            if (setUp.transaction().isEmpty()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
            if (!setUp.session().isEmpty()) {
                jdbc.execute(setUp.session());
            }
            Durability found = durability;
            try {
                found = dialect.durability(jdbc);
            } catch (DataAccessException e) {
                LOG.debug("The database does not show whether its commits are durable.", e);
            }
            // This throws if the connection was lost meanwhile, so that a loss is not taken for a missing privilege.
            connection.setAutoCommit(!dialect.sendsAutoCommit());
            note(found);
        }

        /** Returns once the commit is on disk, as far as the database allows. */
        <T> T write(Function<JdbcRows, T> work) {
            return write(work, result -> true);
        }

        /** The same, for work whose result shows whether it wrote anything. If it did not, nothing is forced to disk. */
        <T> T write(Function<JdbcRows, T> work, Predicate<T> wrote) {
            return transaction.run(() -> {
                T result = work.apply(rows(setUp.transaction()));
                if (wrote.test(result)) {
                    TransactionSynchronizationManager.registerSynchronization(this);
                }
                return result;
            });
        }

        @Override
        public void afterCommit() {
            String force = durability.force();
            if (force != null) {
                jdbc.execute(force);
            }
        }

        /** A query commits by itself, unless turning auto-commit on and off would cost more than a COMMIT. */
        <T> T read(Function<JdbcRows, T> work) {
            return dialect.sendsAutoCommit() ? write(work, result -> false) : work.apply(rows(setUp.read()));
        }

        private JdbcRows rows(String first) {
            return new JdbcRows(new Statements(connection, jdbc, first), PreparedTable.this);
        }
    }
}
