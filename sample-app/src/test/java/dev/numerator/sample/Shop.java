package dev.numerator.sample;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.client.RestTestClient;

/** The whole application on a free port, with its own database file and a clock that stands at 2 January 2027. */
public final class Shop implements AutoCloseable {

    private final ConfigurableApplicationContext context;
    private final RestTestClient http;

    public Shop(Path directory, String... properties) {
        Clock clock = Clock.fixed(Instant.parse("2027-01-02T12:00:00Z"), ZoneOffset.UTC);
        context = new SpringApplicationBuilder(SampleApplication.class)
                .properties(properties)
                .initializers(app -> app.getBeanFactory().registerSingleton("clock", clock))
                .run(
                        "--server.port=0",
                        "--numerator.zone=UTC",
                        "--spring.datasource.url=jdbc:h2:file:" + directory.resolve("shop"));
        http = RestTestClient.bindToServer()
                .baseUrl("http://127.0.0.1:" + port())
                .build();
    }

    public int port() {
        return new Node(context).port();
    }

    public RestTestClient.ResponseSpec post(String path, String json) {
        return http.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(json)
                .exchange();
    }

    public RestTestClient.ResponseSpec get(String path) {
        return http.get().uri(path).exchange();
    }

    @Override
    public void close() {
        context.close();
    }
}
