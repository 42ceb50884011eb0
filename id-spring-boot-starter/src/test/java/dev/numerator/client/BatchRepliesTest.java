package dev.numerator.client;

import static dev.numerator.client.Reservations.FIRST_TEN;
import static dev.numerator.client.Reservations.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Outcome.Plain;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client makes of replies that today's server never sends. */
class BatchRepliesTest {

    private static final String RANGE = "after=0&count=10&stride=1";
    private static final String LINE = "status=200&" + RANGE + "\n";

    @AutoClose
    private final Stub server = new Stub();

    @AutoClose
    private final Reservations client = new Reservations(server.port());

    BatchRepliesTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(strings = {"", LINE + "ok=true", LINE + LINE, LINE + LINE + "ok=tr", LINE + LINE + LINE + "ok=true"})
    void dropsAReplyWhoseLinesDoNotMatch(String body) {
        server.batch = sent -> new Reply(200, Protocol.BATCH_TYPE, body);

        assertThatThrownBy(() -> client.run(client.plain("a"), client.plain("b")))
                .isInstanceOf(SequenceUnavailableException.class)
                .hasMessageContaining("dropped");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                RANGE,
                "status=200",
                "status=200&after=-1&count=10&stride=1",
                "status=200&after=9223372036854775800&count=10&stride=1",
                "status=200&after=0&count=10&stride=1&width=-1",
                "status=409&kind=suspended&problem=%",
                "status=503"
            })
    void aBadLineFailsOnlyItsCounter(String wrong) {
        server.batch = sent -> new Reply(200, Protocol.BATCH_TYPE, wrong + "\n" + LINE + "ok=true");

        List<Outcome> outcomes = client.run(client.plain("a"), client.plain("b"));

        assertThat(failure(outcomes.get(0)))
                .isInstanceOf(SequenceUnavailableException.class)
                .hasMessageContaining("'a'");
        assertThat(outcomes.get(1)).isEqualTo(FIRST_TEN);
    }

    /** The application around a server of release 0.1.0 decides how an unknown route is answered. */
    @ParameterizedTest
    @CsvSource({"404, application/json", "401, text/html", "500, application/json", "200, text/html", "302, text/html"})
    void sendsSingleCallsUntilTheServerIsUpgraded(int status, String type) {
        server.batch = sent -> new Reply(status, type, "{}");
        assertThat(client.run(client.plain("a"), client.plain("b"))).containsExactly(Plain.ALONE, Plain.ALONE);
        assertThat(client.plain("a").runAlone()).isEqualTo(FIRST_TEN);
        assertThat(client.run(client.plain("c"))).containsExactly(Plain.ALONE);
        assertThat(server.routes).containsExactly(Protocol.RESERVE_BATCH, Protocol.RESERVE);

        server.single = RANGE + "&width=999&ok=true";
        server.batch = Stub::grantAll;
        assertThat(client.plain("b").runAlone()).isEqualTo(FIRST_TEN);
        assertThat(client.run(client.plain("c"))).containsExactly(FIRST_TEN);
    }

    @Test
    void checksDefinitionsOneByOneOnAReleasedServer() {
        server.batch = sent -> new Reply(404, "application/json", "{}");

        client.store.verify(List.of(new Reservations.Text("a", "text"), new Reservations.Text("b", "text")));

        assertThat(server.routes)
                .containsExactly(Protocol.PING, Protocol.VERIFY_BATCH, Protocol.VERIFY, Protocol.VERIFY);
    }

    @Test
    void aProxysErrorIsAnOutageAndNoReasonForSingleCalls() {
        server.batch = sent -> new Reply(502, "text/html", "Bad Gateway");
        assertThatThrownBy(() -> client.run(client.plain("a"))).isInstanceOf(SequenceUnavailableException.class);

        server.batch = Stub::grantAll;
        assertThat(client.run(client.plain("a"))).containsExactly(FIRST_TEN);
    }

    @Test
    void leavesAServerThatCanAnswerForNoCounter() throws IOException {
        try (Stub other = new Stub();
                Reservations two = new Reservations(server.port(), other.port())) {
            for (Stub broken : List.of(server, other)) {
                server.batch = other.batch = Stub::grantAll;
                broken.batch = sent -> new Reply(200, Protocol.BATCH_TYPE, "status=503\nok=true");

                assertThat(two.run(two.plain("of-" + broken.port()))).containsExactly(FIRST_TEN);
            }
        }
    }

    @Test
    void keepsTheRangesOfABatchWhenTheNextOneFails() {
        server.batch = sent -> server.routes.size() == 1 ? Stub.grantAll(sent) : new Reply(503, "text/html", "Down");
        List<Operation> round = IntStream.range(0, 200)
                .mapToObj(i -> client.of("a", "{a}-{seq}", "x".repeat(500) + i, Reservations.TEN))
                .toList();

        List<Outcome> outcomes = client.store.run(round);

        assertThat(outcomes).hasSize(200);
        assertThat(outcomes.subList(0, 120)).containsOnly(FIRST_TEN);
        assertThat(failure(outcomes.get(199))).isInstanceOf(SequenceUnavailableException.class);
    }

    private record Reply(int status, String type, String body) {}

    private static final class Stub implements AutoCloseable {

        final List<String> routes = new CopyOnWriteArrayList<>();
        volatile Function<String, Reply> batch = Stub::grantAll;
        volatile String single = RANGE + "&ok=true";
        private final HttpServer http =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

        Stub() throws IOException {
            http.createContext("/", exchange -> {
                String route = exchange.getRequestURI().getPath().substring(Protocol.ROOT.length());
                String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                routes.add(route);
                Reply reply = route.startsWith("/batch") ? batch.apply(sent) : new Reply(200, Form.MEDIA_TYPE, single);
                exchange.getResponseHeaders().add("Content-Type", reply.type);
                exchange.sendResponseHeaders(reply.status, 0);
                exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
                exchange.close();
            });
            http.start();
        }

        static Reply grantAll(String sent) {
            return new Reply(
                    200, Protocol.BATCH_TYPE, LINE.repeat((int) sent.lines().count()) + "ok=true");
        }

        int port() {
            return http.getAddress().getPort();
        }

        @Override
        public void close() {
            http.stop(0);
        }
    }
}
