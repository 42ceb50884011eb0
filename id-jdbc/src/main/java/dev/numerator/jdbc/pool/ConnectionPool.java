package dev.numerator.jdbc.pool;

import dev.numerator.SequenceException;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.jdbc.dialect.Failures;
import dev.numerator.jdbc.dialect.Timeouts;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.TransactionException;

/**
 * A few connections that only Numerator uses. It keeps them only from {@link #start} to {@link #stop}. At other times
 * each call gets a new one, and fails as soon as a login does.
 *
 * <p>Each connection has a thread that logs in, waits until the pool no longer wants the connection, and closes it. So a
 * login that hangs does not hold up the next, and one that is only slow serves whoever waits by then. HikariCP cannot do
 * both: it runs one login at a time, and replacing a stuck pool throws its slow login away.
 *
 * @param <S> a connection that has been set up, as the caller gets it
 */
public final class ConnectionPool<S> {
    private static final Log LOG = LogFactory.getLog("dev.numerator");
    private static final AtomicInteger POOLS = new AtomicInteger();

    private static final int SIZE = RangeStore.CONCURRENCY;

    /** A connection's life, in idle limits. A new login finds a rotated account, and the server's changed settings. */
    private static final int LIFETIME = 30;

    /** A connection that has been idle for longer is tested before it is used. */
    private static final long TRUSTED_MILLIS = 500;

    /** The pause after a failed login. Once {@link #SIZE} are unanswered, each adds as much to the pause before the next. */
    private static final long RETRY_MILLIS = 200;

    /** How long the pool waits for a call to finish, or for a connection to close. */
    private static final long GRACE_MILLIS = 1_000;

    /** One connection, from the start of its login until it is closed. */
    private final class Pooled {
        final long began = now();
        volatile @Nullable Connection connection;
        volatile @Nullable S session;
        long lastUsed;
        boolean stale;
    }

    private final String name = "numerator-pool-" + POOLS.incrementAndGet();
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Connector connector;
    private final ConnectionCallback<S> setUp;
    private final long idleMillis;
    private final Timeouts timeouts;

    private final Set<Pooled> all = new HashSet<>();
    private final Set<Pooled> loggingIn = new HashSet<>();
    private final Set<Pooled> busy = new HashSet<>();
    private final Deque<Pooled> idle = new ArrayDeque<>();

    private volatile boolean running;
    private volatile boolean closed;
    private int waiting;
    private long nextLogin = now();
    private @Nullable Throwable loginFailure;

    /** Does no I/O. A new connection goes through {@code setUp}, and an unused one is closed after {@code idleLimit}. */
    public ConnectionPool(Connector connector, ConnectionCallback<S> setUp, Duration idleLimit, Timeouts timeouts) {
        this.connector = connector;
        this.setUp = setUp;
        this.idleMillis = idleLimit.toMillis();
        this.timeouts = timeouts;
    }

    /** A thread without the caller's inheritable thread-locals, which could carry a tenant or an account into a login. */
    public static Thread daemon(String name, @Nullable ClassLoader loader, Runnable task) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setContextClassLoader(loader);
        thread.setDaemon(true);
        return thread;
    }

    /** Lends a connection to the work. After a database failure other than a wait, all connections are replaced. */
    public <T> T use(Function<S, T> work) {
        Pooled pooled = borrow();
        try {
            return work.apply(Objects.requireNonNull(pooled.session));
        } catch (DataAccessException | TransactionException e) {
            // The other connections lead to the same server, which may be gone, or read-only after a failover.
            if (!Failures.isWait(e) && renewAfter(pooled)) {
                LOG.info(name + " replaces its connections after a failure: " + Failures.describe(e));
            }
            throw e;
        } finally {
            release(pooled);
        }
    }

    /** Adds a connection, and waits for it as long as start-up may. The next call reports a failure that lasts. */
    public synchronized void warmUp(Connector source) {
        awaitLeaving(running ? loggingIn : all, List.of(logIn(source)), Timeouts.START_UP.networkMillis());
    }

    /** Returns false if it was running already, or is closed. */
    public synchronized boolean start() {
        boolean wasStopped = !running && !closed;
        running = !closed;
        return wasStopped;
    }

    /** Also closes the connection of a call that overruns. Interrupts no thread, which would close an embedded database's file. */
    public void stop() {
        List<Pooled> left;
        synchronized (this) {
            running = false;
            renew();
            List<Pooled> held = List.copyOf(all);
            awaitLeaving(all, held, GRACE_MILLIS);
            left = held.stream().filter(all::contains).toList();
        }
        left.forEach(pooled -> abort(pooled.connection));
    }

    public void close() {
        closed = true;
        stop();
    }

    public void checkOpen() {
        if (closed) {
            throw new SequenceException(null, "The store is closed.");
        }
    }

    private Pooled borrow() {
        long deadline = now() + patience();
        Pooled pooled = take(deadline);
        while (!isAlive(pooled)) {
            // It was the last to be used, so the others are unlikely to be better.
            renewAfter(pooled);
            release(pooled);
            pooled = take(deadline);
        }
        return pooled;
    }

    private boolean isAlive(Pooled pooled) {
        Connection connection = Objects.requireNonNull(pooled.connection);
        try {
            if (now() - pooled.lastUsed < TRUSTED_MILLIS) {
                return !connection.isClosed();
            }
            // Not every driver applies the limit that isValid is given.
            connection.setNetworkTimeout(Runnable::run, timeouts.millis());
            boolean valid = connection.isValid(timeouts.seconds());
            connection.setNetworkTimeout(Runnable::run, timeouts.networkMillis());
            return valid;
        } catch (SQLException | RuntimeException e) {
            return false;
        }
    }

    private synchronized Pooled take(long deadline) {
        Throwable earlier = loginFailure;
        waiting++;
        try {
            while (idle.isEmpty()) {
                checkOpen();
                long left = deadline - now();
                if (loginFailure != null && (left <= 0 || (!running && loginFailure != earlier))) {
                    throw noConnection(loginFailure);
                }
                if (left <= 0) {
                    String problem = loggingIn.isEmpty() ? "None was free" : "The login was not answered";
                    throw noConnection(new SQLException(problem + " within " + patience() + " ms"));
                }
                logInIfDue();
                wait(Math.min(left, RETRY_MILLIS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw noConnection(new SQLException("Interrupted while waiting for one", e));
        } finally {
            waiting--;
        }
        busy.add(idle.peek());
        return idle.pop();
    }

    private synchronized void release(Pooled pooled) {
        busy.remove(pooled);
        pooled.lastUsed = now();
        boolean kept = running && !pooled.stale && pooled.lastUsed - pooled.began < LIFETIME * idleMillis;
        if (kept) {
            idle.push(pooled);
        }
        if (!kept || waiting > 0) {
            notifyAll();
        }
        if (!running) {
            awaitLeaving(all, List.of(pooled), GRACE_MILLIS);
        }
    }

    /** Returns false if the connection was retired already. Its failure then says nothing of those that replaced it. */
    private synchronized boolean renewAfter(Pooled failed) {
        if (failed.stale) {
            return false;
        }
        renew();
        return true;
    }

    /** Retires the idle connections now, and each of the others when it comes back. */
    private synchronized void renew() {
        idle.clear();
        busy.forEach(pooled -> pooled.stale = true);
        notifyAll();
    }

    /** Each waiting caller gets a login while there is room. One that has outlasted a caller's wait no longer counts. */
    private void logInIfDue() {
        long now = now();
        long expected = loggingIn.stream()
                .filter(login -> now - login.began < patience())
                .count();
        if (now >= nextLogin && expected < Math.min(waiting, SIZE - busy.size())) {
            logIn(connector);
            nextLogin = loggingIn.size() < SIZE ? now : now + loggingIn.size() * RETRY_MILLIS;
        }
    }

    private Pooled logIn(Connector source) {
        Pooled pooled = new Pooled();
        daemon(name, loader, () -> keep(pooled, source)).start();
        all.add(pooled);
        loggingIn.add(pooled);
        return pooled;
    }

    /** The whole work of a connection's thread. */
    private void keep(Pooled pooled, Connector source) {
        Throwable failure = null;
        try {
            Connection connection = source.open(null);
            pooled.connection = connection;
            connection.setNetworkTimeout(Runnable::run, timeouts.networkMillis());
            pooled.session = setUp.doInConnection(connection);
            offerWhileWanted(pooled);
        } catch (SQLException | RuntimeException | LinkageError | InterruptedException e) {
            failure = e;
        } finally {
            JdbcUtils.closeConnection(pooled.connection);
            forget(pooled, failure);
        }
    }

    private synchronized void offerWhileWanted(Pooled pooled) throws InterruptedException {
        loggingIn.remove(pooled);
        loginFailure = null;
        nextLogin = now();
        pooled.lastUsed = now();
        idle.push(pooled);
        notifyAll();
        while (busy.contains(pooled) || (idle.contains(pooled) && isWanted(pooled))) {
            wait(GRACE_MILLIS);
        }
        idle.remove(pooled);
    }

    private boolean isWanted(Pooled unused) {
        return idle.size() + busy.size() <= SIZE
                && (running ? now() - unused.lastUsed <= idleMillis : idle.size() <= waiting);
    }

    private synchronized void forget(Pooled pooled, @Nullable Throwable failure) {
        all.remove(pooled);
        if (loggingIn.remove(pooled) && failure != null) {
            loginFailure = failure;
            nextLogin = now() + (running ? RETRY_MILLIS : 0);
        }
        notifyAll();
    }

    /** Waits until the set has none of these connections, or the time is up. */
    private synchronized void awaitLeaving(Set<Pooled> set, List<Pooled> leaving, long millis) {
        long end = now() + millis;
        try {
            for (long left = millis; left > 0 && !Collections.disjoint(set, leaving); left = end - now()) {
                wait(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A close would wait for a statement in progress, and H2 ignores an abort. So this does both. */
    private static void abort(@Nullable Connection connection) {
        try (connection) {
            if (connection != null) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("A connection could not be closed.", e);
        }
    }

    /** How long a caller waits for a connection. */
    private long patience() {
        return running ? timeouts.millis() : timeouts.networkMillis();
    }

    private static CannotGetJdbcConnectionException noConnection(Throwable cause) {
        String message = "No connection: " + Failures.describe(cause);
        return new CannotGetJdbcConnectionException(message, new SQLException(message, "08001", cause));
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
