package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction that takes one gapless number: through the bean, and as it is usually written by hand. */
@State(Scope.Benchmark)
public class GaplessBenchmark {

    private final ScratchDatabase database = new ScratchDatabase();
    private final ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
            .properties(Map.of(
                    "spring.datasource.url", database.url(),
                    "spring.datasource.username", database.user(),
                    "spring.datasource.password", database.password(),
                    "numerator.sequences.gapless.type", "gapless"))
            .run();
    private final Sequence gapless = context.getBean(SequenceGenerator.class).sequence("gapless");
    private final JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
    private final TransactionTemplate transactions =
            new TransactionTemplate(new JdbcTransactionManager(Objects.requireNonNull(jdbc.getDataSource())));

    public GaplessBenchmark() {
        jdbc.execute("CREATE TABLE counter (name VARCHAR(128) PRIMARY KEY, last_number BIGINT NOT NULL)");
        jdbc.update("INSERT INTO counter VALUES ('gapless', 0)");
    }

    @Benchmark
    public @Nullable Long numerator() {
        return transactions.execute(status -> gapless.nextLong());
    }

    @Benchmark
    public @Nullable Long selectForUpdate() {
        return transactions.execute(status -> {
            Long last = jdbc.queryForObject(
                    "SELECT last_number FROM counter WHERE name = ? FOR UPDATE", Long.class, "gapless");
            long next = Objects.requireNonNull(last) + 1;
            jdbc.update("UPDATE counter SET last_number = ? WHERE name = ?", next, "gapless");
            return next;
        });
    }

    @TearDown
    public void close() {
        context.close();
        database.close();
    }

    @EnableAutoConfiguration
    static class Application {}
}
