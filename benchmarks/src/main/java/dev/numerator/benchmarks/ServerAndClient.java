package dev.numerator.benchmarks;

import dev.numerator.SequenceGenerator;
import dev.numerator.autoconfigure.NumeratorAutoConfiguration;
import dev.numerator.client.NumeratorClientAutoConfiguration;
import java.util.List;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with no database, drawing over loopback HTTP from an id server in the same JVM. */
final class ServerAndClient implements Resources.Resource {

    final SequenceGenerator generator;

    private final StarterApplication server;
    private final ConfigurableApplicationContext client;

    ServerAndClient(List<String> properties) {
        this.server = StarterApplication.serving(List.of(Names.ONE), properties);
        this.client = new SpringApplicationBuilder(Client.class)
                .properties(
                        "numerator.client.urls=" + server.url(), "numerator.client.token=" + StarterApplication.TOKEN)
                .run(StarterApplication.arguments(properties));
        this.generator = client.getBean(SequenceGenerator.class);
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }

    @ImportAutoConfiguration({NumeratorAutoConfiguration.class, NumeratorClientAutoConfiguration.class})
    static class Client {}
}
