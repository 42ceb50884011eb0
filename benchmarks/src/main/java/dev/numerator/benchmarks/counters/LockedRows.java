package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;

import dev.numerator.SequenceException;
import dev.numerator.SequenceStatus;
import dev.numerator.benchmarks.Await;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.DoubleStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Another session locks 40 tenants' rows, and a caller keeps waiting on each. New names ask for their first numbers. */
final class LockedRows {

    private static final int ROWS = 40;
    private static final int NAMES = 20;

    /** The names span more than a caller's timeout, so they meet every stage of the retries. */
    private static final Duration BETWEEN_NAMES = Duration.ofMillis(170);

    private static final Duration BLIP = Duration.ofMillis(300);

    private LockedRows() {}

    static void run(Dbms dbms) throws IOException, SQLException {
        try (Rig rig = new Rig(dbms);
                Connection session = rig.database.dataSource(rig.database.url()).getConnection()) {
            DriverNode node = rig.node();
            Crowd.forEach(ROWS, tenant -> rig.next(node, tenant));
            rig.awaitQuiet();
            rig.link.delay(Duration.ofMillis(2));
            Row.print(
                    "Another name's first number, no locked row, 2 ms",
                    describe(firstNumbers(rig, node, "free", Duration.ZERO)));
            lock(session);
            long waits = Rig.total(node, SequenceStatus::waits);
            AtomicBoolean locked = new AtomicBoolean(true);
            Crowd callers = new Crowd(ROWS, tenant -> keepCalling(rig, node, tenant, locked));
            Await.until("the callers wait", () -> Rig.total(node, SequenceStatus::waits) >= waits + ROWS);
            report("40 locked rows", firstNumbers(rig, node, "locked", BETWEEN_NAMES), 100);
            rig.link.refuse();
            Await.time(BLIP);
            rig.link.restore();
            report("40 locked rows, after an outage of 300 ms", firstNumbers(rig, node, "blip", BETWEEN_NAMES), 1_000);
            locked.set(false);
            session.rollback();
            callers.await();
        }
    }

    private static void lock(Connection session) throws SQLException {
        // At REPEATABLE READ, MySQL would also lock the gaps where other rows go.
        session.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        session.setAutoCommit(false);
        List<String> rows = new JdbcTemplate(new SingleConnectionDataSource(session, true))
                .queryForList(
                        "SELECT scope_key FROM numerator_sequence WHERE name = ? FOR UPDATE",
                        String.class,
                        Rig.TENANTS);
        checkState(rows.size() == ROWS, "Locked %s rows", rows.size());
    }

    private static void keepCalling(Rig rig, DriverNode node, int tenant, AtomicBoolean locked) {
        while (locked.get()) {
            try {
                rig.next(node, tenant);
            } catch (SequenceException e) {
                // The row is still locked, so the caller tries again.
            }
        }
    }

    /** Sorted. It stops early at a name whose first call timed out. */
    private static double[] firstNumbers(Rig rig, DriverNode node, String prefix, Duration between) {
        DoubleStream.Builder all = DoubleStream.builder();
        double millis = 0;
        for (int i = 0; i < NAMES && millis < 3_000; i++) {
            millis = rig.firstNumberMillis(node, prefix + i);
            all.add(millis);
            Await.time(between);
        }
        return all.build().sorted().toArray();
    }

    private static String describe(double[] millis) {
        return "median " + Rig.describe(millis[millis.length / 2]) + ", slowest "
                + Rig.describe(millis[millis.length - 1]);
    }

    private static void report(String situation, double[] millis, int target) {
        Row.print(
                "Another name's first number, " + situation + ", 2 ms",
                describe(millis),
                "Within " + Rig.describe(target),
                millis[millis.length - 1] <= target);
    }
}
