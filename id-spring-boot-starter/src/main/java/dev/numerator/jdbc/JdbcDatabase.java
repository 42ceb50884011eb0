package dev.numerator.jdbc;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.store.CounterKey;
import dev.numerator.store.RowStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One of several databases. It is opened when it is first needed, so a node can start while it is down. */
public final class JdbcDatabase implements RowStore, AutoCloseable {

    private static final Log LOG = LogFactory.getLog("dev.numerator");

    /** The SQL states of a login that was answered and refused. */
    private static final String BAD_LOGIN = "28";

    private interface Opener {
        JdbcRowStore open() throws SQLException;
    }

    private final String property;
    private final Opener opener;
    private final AtomicBoolean opening = new AtomicBoolean();
    private final AtomicBoolean failing = new AtomicBoolean();
    private volatile @Nullable JdbcRowStore store;
    private volatile boolean closed;

    /**
     * Describes the database without connecting.
     *
     * @param property its name in messages, such as {@code numerator.databases[1]}
     */
    public JdbcDatabase(
            String property,
            String url,
            @Nullable String username,
            @Nullable String password,
            @Nullable String driverClassName,
            String table,
            Duration timeout) {
        this.property = property;
        this.opener = () -> JdbcRowStore.connect(url, username, password, driverClassName, table, timeout);
    }

    /** The node goes on with another database, so nothing else would report this one's outage. */
    @Override
    public <T> T inTransaction(Function<Rows, T> work) {
        try {
            T result = store().inTransaction(work);
            if (failing.compareAndSet(true, false)) {
                LOG.info(property + " answers again.");
            }
            return result;
        } catch (RuntimeException e) {
            if (!SequenceException.isRefusal(e) && failing.compareAndSet(false, true)) {
                LOG.warn(property + " fails, so the other databases are used: " + Failures.describe(e));
            }
            throw e;
        }
    }

    @Override
    public String advanceStatement(CounterKey key, long value) {
        return store().advanceStatement(key, value) + " -- in " + property;
    }

    JdbcRowStore store() {
        JdbcRowStore open = store;
        if (open != null) {
            return open;
        }
        // One thread at most waits for a database that does not answer.
        if (!opening.compareAndSet(false, true)) {
            throw new SequenceUnavailableException(null, property + " has not answered yet.", null);
        }
        try {
            open = store;
            if (open == null) {
                open = opener.open();
                store = open;
            }
            if (closed) {
                open.close();
            }
            return open;
        } catch (SQLException e) {
            String problem = "cannot connect: " + Failures.describe(e);
            if (String.valueOf(e.getSQLState()).startsWith(BAD_LOGIN)) {
                throw new SequenceConfigurationException(
                        null, property, null, problem, "Check its user name and password");
            }
            throw new SequenceUnavailableException(null, property + ": " + problem + ".", null);
        } finally {
            opening.set(false);
        }
    }

    @Override
    public void close() {
        closed = true;
        JdbcRowStore open = store;
        if (open != null) {
            open.close();
        }
    }
}
