package dev.numerator.benchmarks;

import dev.numerator.SequenceGenerator;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with the starter, on a database of its own. Settings are the defaults, but for application.yaml. */
final class StarterApplication implements AutoCloseable {

    final ScratchDatabase database = new ScratchDatabase();
    final ConfigurableApplicationContext context = new SpringApplicationBuilder(Configuration.class)
            .properties(Map.of(
                    "spring.datasource.url", database.url(),
                    "spring.datasource.username", database.user(),
                    "spring.datasource.password", database.password()))
            .run();
    final SequenceGenerator generator = context.getBean(SequenceGenerator.class);

    @Override
    public void close() {
        context.close();
        database.close();
    }

    @EnableAutoConfiguration
    static class Configuration {}
}
