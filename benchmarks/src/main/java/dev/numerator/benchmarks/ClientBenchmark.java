package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import dev.numerator.autoconfigure.NumeratorAutoConfiguration;
import dev.numerator.client.NumeratorClientAutoConfiguration;
import java.util.UUID;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with no database, drawing over loopback HTTP from an id server in the same JVM. */
@State(Scope.Benchmark)
public class ClientBenchmark {

    private final String token = UUID.randomUUID().toString();
    private final ScratchDatabase database = new ScratchDatabase();
    private final ConfigurableApplicationContext server = new SpringApplicationBuilder(
                    StarterApplication.Configuration.class)
            .run(
                    "--spring.main.web-application-type=servlet",
                    "--spring.datasource.url=" + database.url(),
                    "--spring.datasource.username=" + database.user(),
                    "--spring.datasource.password=" + database.password(),
                    "--server.address=127.0.0.1",
                    "--server.port=0",
                    "--numerator.server.enabled=true",
                    "--numerator.server.clients.benchmark.token=" + token,
                    "--numerator.server.clients.benchmark.sequences=plain");

    /** It skips application.yaml, whose sequences are not on its list. */
    private final ConfigurableApplicationContext client = new SpringApplicationBuilder(Client.class)
            .run(
                    "--spring.config.name=client",
                    "--spring.main.banner-mode=off",
                    "--spring.main.web-application-type=none",
                    "--numerator.client.urls=http://127.0.0.1:"
                            + server.getEnvironment().getProperty("local.server.port"),
                    "--numerator.client.token=" + token);

    private final Sequence plain = client.getBean(SequenceGenerator.class).sequence("plain");

    @Benchmark
    public long nextLong() {
        return plain.nextLong();
    }

    @TearDown
    public void close() {
        client.close();
        server.close();
        database.close();
    }

    @ImportAutoConfiguration({NumeratorAutoConfiguration.class, NumeratorClientAutoConfiguration.class})
    static class Client {}
}
