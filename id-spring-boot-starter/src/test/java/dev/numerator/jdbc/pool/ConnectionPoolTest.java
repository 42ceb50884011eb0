package dev.numerator.jdbc.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.numerator.jdbc.dialect.Timeouts;
import dev.numerator.testing.Together;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

class ConnectionPoolTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Timeouts SHORT = new Timeouts(1, 1_000);
    private static final Timeouts LONG = new Timeouts(20, 20_000);

    /** Runs before each login, and is given its number. */
    private interface BeforeLogin {
        void run(int login) throws Exception;
    }

    private final AtomicInteger logins = new AtomicInteger();
    private final List<Connection> opened = new CopyOnWriteArrayList<>();
    private final CountDownLatch thaw = new CountDownLatch(1);
    private ConnectionPool<Connection> pool;

    @AfterEach
    void close() {
        thaw.countDown();
        pool.close();
        await().until(() -> open().isEmpty());
    }

    @Test
    void manyCallersShareFiveConnections() throws Exception {
        start(MINUTE, LONG, login -> {});
        CyclicBarrier five = new CyclicBarrier(5);

        Together.run(20, thread -> pool.use(connection -> meet(five)));

        assertThat(logins).hasValue(5);
    }

    @Test
    void anUnusedConnectionIsClosed() {
        start(Duration.ofMillis(100), SHORT, login -> {});

        Connection first = borrow();

        await().until(first::isClosed);
        assertThat(borrow()).isNotSameAs(first);
    }

    @Test
    void aConnectionInConstantUseIsReplacedInTheEnd() {
        start(Duration.ofMillis(10), LONG, login -> {});

        Connection first = borrow();

        await().until(() -> borrow() != first);
        await().until(first::isClosed);
    }

    @Test
    void aConnectionThatDiedWhileIdleIsNotLent() throws Exception {
        start(MINUTE, LONG, login -> {});
        borrow().close();

        assertThat(borrow().isClosed()).isFalse();
    }

    @Test
    void aWaitKeepsTheConnectionsAndAnyOtherFailureReplacesThem() {
        start(MINUTE, LONG, login -> {});
        Connection first = borrow();

        fail(new QueryTimeoutException("slow"));
        assertThat(borrow()).isSameAs(first);

        fail(new DataAccessResourceFailureException("gone"));
        assertThat(borrow()).isNotSameAs(first);
        await().until(first::isClosed);
    }

    @Test
    void anOutageFailsOneCallHoweverManyConnectionsWereIdle() throws Exception {
        start(MINUTE, LONG, login -> {});
        CyclicBarrier five = new CyclicBarrier(5);
        Together.run(5, thread -> pool.use(connection -> meet(five)));
        List<Connection> old = List.copyOf(opened);

        fail(new DataAccessResourceFailureException("gone"));

        assertThat(borrow()).isNotIn(old);
    }

    /** A call that an outage left on a silent socket fails seconds after the database has come back. */
    @Test
    void aLateFailureOfAReplacedConnectionKeepsTheNewOnes() {
        start(MINUTE, LONG, login -> {});
        List<Connection> fresh = new ArrayList<>();

        assertThatThrownBy(() -> pool.use(silent -> {
                    fail(new DataAccessResourceFailureException("gone"));
                    fresh.add(borrow());
                    throw new DataAccessResourceFailureException("timed out");
                }))
                .hasMessage("timed out");

        assertThat(borrow()).isSameAs(fresh.get(0));
    }

    @Test
    void aFailedLoginIsTriedAgainAndReported() {
        start(MINUTE, SHORT, login -> {
            throw new SQLException("Too many connections");
        });

        assertThatThrownBy(this::borrow)
                .isInstanceOf(CannotGetJdbcConnectionException.class)
                .hasMessageContaining("Too many connections");
        assertThat(logins.get()).isBetween(2, 7);
    }

    @Test
    void aSlowLoginServesALaterCaller() {
        start(MINUTE, SHORT, login -> thaw.await());
        assertThatThrownBy(this::borrow).hasMessageContaining("not answered within 1000 ms");

        thaw.countDown();
        await().until(() -> !opened.isEmpty());

        assertThat(borrow()).isIn(opened);
    }

    @Test
    void aLoginThatHangsForGoodDoesNotHoldUpCallsThatEachLogIn() {
        start(MINUTE, SHORT, login -> {
            if (login == 1) {
                thaw.await();
            }
        });
        pool.stop();
        assertThatThrownBy(this::borrow).hasMessageContaining("not answered");

        for (int call = 0; call < 10; call++) {
            borrow();
        }

        assertThat(opened).hasSizeGreaterThanOrEqualTo(10);
    }

    @Test
    void whileStoppedEachCallLeavesNothingOpen() throws Exception {
        start(MINUTE, LONG, login -> {});
        pool.stop();

        assertThat(Together.run(20, thread -> borrow().isClosed())).containsOnly(true);

        await().until(() -> open().isEmpty());
    }

    @Test
    void whileStoppedAFailedLoginFailsTheCallAtOnce() {
        start(MINUTE, LONG, login -> {
            throw new SQLException("Too many connections");
        });
        pool.stop();

        assertThatThrownBy(this::borrow).hasMessageContaining("Too many connections");
        assertThat(logins).hasValue(1);
    }

    @Test
    void aLoginThatIsAnsweredAfterAStopIsClosed() {
        start(MINUTE, SHORT, login -> thaw.await());
        assertThatThrownBy(this::borrow).hasMessageContaining("not answered");
        pool.stop();

        thaw.countDown();

        await().until(() -> opened.size() == logins.get() && open().isEmpty());
    }

    @Test
    void aClosedPoolRefusesCallsAndDoesNotStartAgain() {
        start(MINUTE, LONG, login -> {});
        pool.close();

        assertThat(pool.start()).isFalse();
        assertThatThrownBy(this::borrow).hasMessageContaining("closed");
        assertThat(logins).hasValue(0);
    }

    @Test
    void anInterruptEndsTheWaitAndIsKept() {
        start(MINUTE, LONG, login -> thaw.await());

        Thread.currentThread().interrupt();

        assertThatThrownBy(this::borrow).hasMessageContaining("Interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    private void start(Duration idleLimit, Timeouts timeouts, BeforeLogin before) {
        Connector connector = none -> {
            try {
                before.run(logins.incrementAndGet());
            } catch (Exception e) {
                throw e instanceof SQLException sql ? sql : new SQLException(e);
            }
            Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
            opened.add(connection);
            return connection;
        };
        pool = new ConnectionPool<>(connector, connection -> connection, idleLimit, timeouts);
        pool.start();
    }

    private Connection borrow() {
        return pool.use(connection -> connection);
    }

    private void fail(RuntimeException failure) {
        assertThatThrownBy(() -> pool.use(connection -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    private List<Connection> open() throws SQLException {
        List<Connection> open = new ArrayList<>();
        for (Connection connection : opened) {
            if (!connection.isClosed()) {
                open.add(connection);
            }
        }
        return open;
    }

    private static int meet(CyclicBarrier barrier) {
        try {
            return barrier.await(20, TimeUnit.SECONDS);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
