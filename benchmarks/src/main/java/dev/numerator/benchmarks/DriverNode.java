package dev.numerator.benchmarks;

import dev.numerator.SequenceStatus;
import dev.numerator.internal.engine.SequenceEngine;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One of possibly several applications on a database. Settings are the defaults, but for those given. */
public final class DriverNode implements AutoCloseable {

    static final String SEQUENCE = "id";

    public final SequenceEngine numerator;

    private final ConfigurableApplicationContext context;

    DriverNode(ScratchDatabase database, String url, Clock clock) {
        this(database, url, clock, List.of());
    }

    public DriverNode(ScratchDatabase database, String url, Clock clock, List<String> settings) {
        this(
                StarterApplication.Configuration.class,
                clock,
                Stream.of(database.properties(url), List.of("spring.datasource.hikari.minimum-idle=0"), settings));
    }

    private DriverNode(Class<?> source, Clock clock, Stream<List<String>> properties) {
        context = new SpringApplicationBuilder(source)
                .initializers(starting -> starting.getBeanFactory().registerSingleton("clock", clock))
                .run(StarterApplication.arguments(
                        properties.flatMap(List::stream).toList()));
        numerator = context.getBean(SequenceEngine.class);
    }

    /** The settings of an id server on a free loopback port, whose {@link #client} may use the names. */
    public static List<String> serving(List<String> names) {
        return List.of(
                "spring.main.web-application-type=servlet",
                "server.address=127.0.0.1",
                "server.port=0",
                "numerator.server.enabled=true",
                "numerator.server.clients.load.token=" + StarterApplication.TOKEN,
                "numerator.server.clients.load.sequences=" + String.join(",", names));
    }

    /** An application with no database, which draws from this one. This one must be {@link #serving}. */
    public DriverNode client(Clock clock, List<String> settings) {
        List<String> server = List.of(
                "numerator.client.urls=http://127.0.0.1:"
                        + context.getEnvironment().getProperty("local.server.port"),
                "numerator.client.token=" + StarterApplication.TOKEN);
        return new DriverNode(ServerAndClient.Client.class, clock, Stream.of(server, settings));
    }

    long next() {
        return numerator.nextLong(SEQUENCE);
    }

    SequenceStatus status() {
        return numerator.monitor().status(SEQUENCE).orElseThrow();
    }

    @Override
    public void close() {
        context.close();
    }
}
