package dev.numerator.server;

import com.jayway.jsonpath.JsonPath;
import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with the server on a loopback port, and a client named billing. */
final class ApiServer implements AutoCloseable {

    static final String TOKEN = "billing-s3cret";

    final TestDatabase database = new TestDatabase(Engine.H2);
    final ConfigurableApplicationContext context;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    ApiServer(List<Class<?>> configurations, String... properties) {
        context = new SpringApplicationBuilder(Application.class)
                .sources(configurations.toArray(Class<?>[]::new))
                .properties(database.properties())
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.data.jpa.repositories.enabled=false",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "numerator.server.enabled=true",
                        "numerator.server.clients.billing.token=" + TOKEN)
                .run(Stream.concat(Stream.of("spring.main.web-application-type=servlet"), Stream.of(properties))
                        .map("--"::concat)
                        .toArray(String[]::new));
    }

    HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path));
    }

    HttpRequest.Builder billing(String path) {
        return anonymous(path).header("Authorization", "Bearer " + TOKEN);
    }

    /** Posts to a path below the sequences. Single quotes in the body stand for double ones. */
    Answer post(String path, String body) throws IOException, InterruptedException {
        return send(billing("/numerator/v1/sequences/" + path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return new Answer(http.send(request.build(), BodyHandlers.ofString()));
    }

    @Override
    public void close() {
        context.close();
        database.close();
    }

    record Answer(HttpResponse<String> response) {

        int status() {
            return response.statusCode();
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        List<String> values() {
            return JsonPath.read(response.body(), "values");
        }

        Object at(String path) {
            return JsonPath.read(response.body(), path);
        }
    }

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "org.springframework.boot.data.jdbc.autoconfigure.DataJdbcRepositoriesAutoConfiguration",
                "org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration"
            })
    static class Application {}
}
