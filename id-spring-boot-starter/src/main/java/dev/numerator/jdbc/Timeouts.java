package dev.numerator.jdbc;

import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** How long a thread may be held by a stuck row, an empty pool or a silent socket. */
record Timeouts(int statementSeconds) {

    private static final int LONGEST_SECONDS = 3_600;

    /** A third of the caller's wait, so that a failed attempt is known, and tried again, before the caller gives up. */
    static Timeouts within(Duration timeout) {
        return new Timeouts((int) Math.max(1, Math.min(LONGEST_SECONDS, timeout.toSeconds() / 3)));
    }

    int statementMillis() {
        return statementSeconds * 1_000;
    }

    /** Longer than a statement may take, so that a server which still answers keeps its connection. */
    int networkMillis() {
        return 3 * statementMillis();
    }

    JdbcTemplate template(DataSource connections) {
        JdbcTemplate jdbc = new JdbcTemplate(connections);
        jdbc.setQueryTimeout(statementSeconds);
        return jdbc;
    }
}
