package dev.numerator.benchmarks;

import dev.numerator.SequenceGenerator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with the starter, on a database of its own. Settings are the defaults, but for those given. */
final class StarterApplication implements Resources.Resource {

    /** The token of {@link #serving}'s one client. */
    static final String TOKEN = "a-token-of-the-usual-length-0123456789";

    final ScratchDatabase database = new ScratchDatabase();
    final ConfigurableApplicationContext context;
    final SequenceGenerator generator;

    StarterApplication(List<String> properties, Class<?>... sources) {
        this.context = new SpringApplicationBuilder(Configuration.class)
                .sources(sources)
                .properties(database.properties().toArray(String[]::new))
                .run(arguments(properties));
        this.generator = context.getBean(SequenceGenerator.class);
    }

    /** An id server on a free loopback port, whose client may use the names. */
    static StarterApplication serving(List<String> names, List<String> properties, Class<?>... sources) {
        Stream<String> server = Stream.of(
                "spring.main.web-application-type=servlet",
                "server.address=127.0.0.1",
                "server.port=0",
                "numerator.server.enabled=true",
                "numerator.server.clients.load.token=" + TOKEN,
                "numerator.server.clients.load.sequences=" + String.join(",", names));
        return new StarterApplication(Stream.concat(server, properties.stream()).toList(), sources);
    }

    static String[] arguments(List<String> properties) {
        return properties.stream().map(property -> "--" + property).toArray(String[]::new);
    }

    String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    @Override
    public void close() {
        context.close();
        database.close();
    }

    @EnableAutoConfiguration
    static class Configuration {}
}
