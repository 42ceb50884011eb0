package dev.numerator.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;

/** Someone who calls any node's port with a session cookie and a CSRF token. Redirects are not followed. */
public record Visitor(String name, String sessionCookie) {

    public static final Visitor ANONYMOUS = new Visitor("", "");

    private static final String CSRF_TOKEN = UUID.randomUUID().toString();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Reply get(int port, String path) {
        return send(port, "GET", path, "");
    }

    public Reply post(int port, String path, String json) {
        return send(port, "POST", path, json);
    }

    /** Throws {@link UncheckedIOException} if the node does not answer. */
    public Reply send(int port, String method, String path, String json) {
        return send(port, method, path, json, CSRF_TOKEN);
    }

    public Reply send(int port, String method, String path, String json, String csrfHeader) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .header("Content-Type", "application/json")
                .header(
                        "Cookie",
                        "XSRF-TOKEN=" + CSRF_TOKEN + (sessionCookie.isEmpty() ? "" : "; SESSION=" + sessionCookie))
                .header("X-XSRF-TOKEN", csrfHeader)
                .timeout(Duration.ofSeconds(60))
                .build();
        try {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
