package dev.numerator.benchmarks;

import java.net.URI;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An empty database on a test server, so that no fork inherits another's counters. */
public final class ScratchDatabase implements AutoCloseable {

    private final Dbms dbms;
    private final String serverUrl;
    private final String user;
    private final String password;
    private final String name = "benchmark_" + UUID.randomUUID().toString().replace("-", "");
    private final JdbcTemplate admin;

    ScratchDatabase() {
        this(Dbms.MYSQL);
    }

    public ScratchDatabase(Dbms dbms) {
        this.dbms = dbms;
        serverUrl = environment("TEST_" + dbms.name() + "_URL");
        user = environment("TEST_" + dbms.name() + "_USER");
        password = environment("TEST_" + dbms.name() + "_PASSWORD");
        admin = new JdbcTemplate(new DriverManagerDataSource(serverUrl, user, password));
        admin.execute("CREATE DATABASE " + name);
        // JMH skips the tear-down of a benchmark that fails.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public String url() {
        URI server = URI.create(serverUrl.substring("jdbc:".length()));
        String query = server.getRawQuery() == null ? "" : "?" + server.getRawQuery();
        return "jdbc:" + server.resolve("/" + name + query);
    }

    /** The properties that make this an application's database. */
    List<String> properties() {
        return properties(url());
    }

    /** As {@link #properties()}, by way of another address. */
    List<String> properties(String url) {
        return List.of(
                "spring.datasource.url=" + url,
                "spring.datasource.username=" + user,
                "spring.datasource.password=" + password);
    }

    /** Opens a new connection to the address, which leads to this database, for each use. */
    public DataSource dataSource(String url) {
        return new DriverManagerDataSource(url, user, password);
    }

    String user() {
        return user;
    }

    String password() {
        return password;
    }

    @Override
    public void close() {
        admin.execute("DROP DATABASE IF EXISTS " + name + (dbms == Dbms.POSTGRESQL ? " WITH (FORCE)" : ""));
    }

    private static String environment(String variable) {
        String value = System.getenv(variable);
        if (value == null) {
            throw new IllegalStateException(variable + " is not set. Run the benchmarks with scripts/benchmark.");
        }
        return value;
    }
}
