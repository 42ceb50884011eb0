package dev.numerator.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class IdServerTest {

    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void servesIdsAndGoesOnAfterARestart(@TempDir Path data) throws Exception {
        assertThat(runOnce(data)).isEqualTo("{\"values\":[\"1\",\"2\"]}");
        assertThat(runOnce(data)).isEqualTo("{\"values\":[\"3\",\"4\"]}");
    }

    private String runOnce(Path data) throws Exception {
        try (ConfigurableApplicationContext server = SpringApplication.run(
                IdServer.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.datasource.url=jdbc:h2:file:" + data.resolve("ids") + ";DB_CLOSE_ON_EXIT=FALSE",
                "--numerator.server.clients.billing.token=billing-token",
                "--numerator.server.clients.billing.sequences=order-id")) {
            URI root = URI.create("http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port"));
            assertThat(send(HttpRequest.newBuilder(root.resolve("/actuator/health"))))
                    .contains("\"status\":\"UP\"");
            return send(HttpRequest.newBuilder(root.resolve("/numerator/v1/sequences/order-id/next?count=2"))
                    .header("Authorization", "Bearer billing-token")
                    .POST(BodyPublishers.noBody()));
        }
    }

    private String send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), BodyHandlers.ofString()).body();
    }
}
