package dev.numerator.benchmarks;

import java.net.URI;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An empty database on the MySQL that {@code TEST_MYSQL_URL} names, so that no fork inherits another's counters. */
final class ScratchDatabase implements AutoCloseable {

    private final String serverUrl = environment("TEST_MYSQL_URL");
    private final String user = environment("TEST_MYSQL_USER");
    private final String password = environment("TEST_MYSQL_PASSWORD");
    private final String name = "benchmark_" + UUID.randomUUID().toString().replace("-", "");
    private final JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(serverUrl, user, password));

    ScratchDatabase() {
        admin.execute("CREATE DATABASE " + name);
        // JMH skips the tear-down of a benchmark that fails.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    String url() {
        URI server = URI.create(serverUrl.substring("jdbc:".length()));
        String query = server.getRawQuery() == null ? "" : "?" + server.getRawQuery();
        return "jdbc:" + server.resolve("/" + name + query);
    }

    /** The properties that make this an application's database. */
    List<String> properties() {
        return List.of(
                "spring.datasource.url=" + url(),
                "spring.datasource.username=" + user,
                "spring.datasource.password=" + password);
    }

    String user() {
        return user;
    }

    String password() {
        return password;
    }

    @Override
    public void close() {
        admin.execute("DROP DATABASE IF EXISTS " + name);
    }

    private static String environment(String variable) {
        String value = System.getenv(variable);
        if (value == null) {
            throw new IllegalStateException(variable + " is not set. Run the benchmarks with scripts/benchmark.");
        }
        return value;
    }
}
