package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.Dbms;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Measures the instruments: the relay's latency and its count of statements, and the time to wake 2,000 callers. */
final class Relay {

    private static final int LATENCY = 20;
    private static final int REPEATS = 15;
    private static final int MEMBERS = 100;

    private Relay() {}

    static void run(Dbms dbms) throws IOException, SQLException {
        try (Rig rig = Rig.counting(dbms);
                Connection direct = rig.database
                        .dataSource(rig.link.url().replaceFirst("//[^/]+", address(rig)))
                        .getConnection();
                Connection relayed = rig.database.dataSource(rig.link.url()).getConnection()) {
            rig.link.delay(Duration.ofMillis(LATENCY));
            String large = "x".repeat(500_000);
            double small = millis(relayed, "x") - millis(direct, "x");
            double big = millis(relayed, large) - millis(direct, large);
            Row.print(
                    "The relay at 20 ms: time added to a request",
                    Row.text("%.1f ms; %.1f ms for one of 500 kB", small, big));
            rig.link.delay(Duration.ZERO);
            JdbcTemplate jdbc = template(relayed);
            jdbc.execute("CREATE TABLE t (n INTEGER)");
            long before = rig.link.statements();
            jdbc.batchUpdate(
                    "UPDATE t SET n = ?",
                    IntStream.range(0, MEMBERS).mapToObj(n -> new Object[] {n}).toList());
            jdbc.queryForList("SELECT LENGTH(?)", large);
            Row.print(
                    "The relay's count for a batch of 100 and a query", rig.link.statements() - before + " statements");
        }
        new Crowd(2_000, caller -> {}).await();
        Row.print(
                "Waking 2,000 callers that do nothing",
                Rig.describe(new Crowd(2_000, caller -> {}).await().lastMillis()));
    }

    private static String address(Rig rig) {
        return rig.database.url().replaceFirst(".*?(//[^/]+).*", "$1");
    }

    private static JdbcTemplate template(Connection connection) {
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }

    /** The median time of a query with the text as its parameter. */
    private static double millis(Connection connection, String text) {
        double[] millis = new double[REPEATS];
        for (int i = 0; i < REPEATS; i++) {
            long began = System.nanoTime();
            template(connection).queryForList("SELECT LENGTH(?)", text);
            millis[i] = Crowd.millisSince(began);
        }
        Arrays.sort(millis);
        return millis[REPEATS / 2];
    }
}
