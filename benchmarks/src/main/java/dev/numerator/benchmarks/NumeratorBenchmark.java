package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter's bean in a real application. Its settings are the defaults, but for the patterns in application.yaml. */
@State(Scope.Benchmark)
public class NumeratorBenchmark {

    private final ScratchDatabase database = new ScratchDatabase();
    private final ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
            .properties(Map.of(
                    "spring.datasource.url", database.url(),
                    "spring.datasource.username", database.user(),
                    "spring.datasource.password", database.password()))
            .run();
    private final SequenceGenerator generator = context.getBean(SequenceGenerator.class);
    private final Sequence plain = generator.sequence("plain");
    private final Sequence padded = generator.sequence("padded");
    private final Sequence dated = generator.sequence("dated");

    @Benchmark
    public long nextLong() {
        return plain.nextLong();
    }

    @Benchmark
    public long nextLongByName() {
        return generator.nextLong("plain");
    }

    @Benchmark
    public String padded() {
        return padded.next();
    }

    @Benchmark
    public String paddedByName() {
        return generator.next("plain", 12);
    }

    @Benchmark
    public String dated() {
        return dated.next();
    }

    @TearDown
    public void close() {
        context.close();
        database.close();
    }

    @EnableAutoConfiguration
    static class Application {}
}
