package dev.numerator.client;

import dev.numerator.autoconfigure.NumeratorAutoConfiguration;
import dev.numerator.testing.Node;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Id servers on a free loopback port, and their clients. Properties are written "key=value". */
final class Apps {

    static final String TOKEN = "a-token-that-only-the-tests-know";

    private static final List<String> SERVER = List.of(
            "spring.main.web-application-type=servlet",
            "spring.main.banner-mode=off",
            "spring.data.jpa.repositories.enabled=false",
            "logging.level.dev.numerator.access=warn",
            "server.address=127.0.0.1",
            "server.port=0",
            "server.shutdown=immediate",
            "numerator.server.enabled=true",
            "numerator.server.clients.shop.token=" + TOKEN);

    private Apps() {}

    static Node server(String[] database, String... properties) {
        return new Node(new SpringApplicationBuilder(Server.class)
                .run(Stream.of(SERVER, List.of(database), List.of(properties))
                        .flatMap(List::stream)
                        .map("--"::concat)
                        .toArray(String[]::new)));
    }

    static int port(Node server) {
        return Integer.parseInt(
                Objects.requireNonNull(server.context().getEnvironment().getProperty("local.server.port")));
    }

    static String url(int port) {
        return "http://127.0.0.1:" + port;
    }

    /** An application with no DataSource. */
    static Node client(String urls, String... properties) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of("numerator.client.urls=" + urls, "numerator.client.token=" + TOKEN)
                .and(properties)
                .applyTo(context);
        context.register(Client.class);
        context.refresh();
        return new Node(context);
    }

    /** A server in a process of its own. */
    public static final class Main {

        private Main() {}

        public static void main(String[] properties) {
            System.out.println("Serving at " + url(port(server(properties))) + " now");
        }
    }

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration",
                "org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration",
                "com.baomidou.dynamic.datasource.spring.boot.autoconfigure.DynamicDataSourceAutoConfiguration"
            })
    static class Server {}

    @ImportAutoConfiguration({NumeratorAutoConfiguration.class, NumeratorClientAutoConfiguration.class})
    static class Client {}
}
