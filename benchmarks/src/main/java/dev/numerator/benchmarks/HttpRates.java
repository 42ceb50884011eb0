package dev.numerator.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Loads one server with wrk on loopback, beside a controller in the same server that returns a constant. */
public final class HttpRates implements AutoCloseable {

    private static final List<Kind> KINDS =
            Stream.of(Kind.values()).filter(Door.HTTP::serves).toList();
    private static final int CONNECTIONS = 16;
    private static final int WARM_UP_ROUNDS = 8;

    private final Path log = Files.createTempFile("access", ".log");
    private final StarterApplication server;

    private HttpRates() throws IOException {
        List<String> properties =
                new ArrayList<>(List.of("logging.config=classpath:http-rates-logback.xml", "logging.file.name=" + log));
        KINDS.forEach(kind -> properties.addAll(kind.declare(kind.label())));
        server = StarterApplication.serving(KINDS.stream().map(Kind::label).toList(), properties, Constant.class);
    }

    /**
     * The constant, single ids and batches take turns, and each figure is the median of its rounds. The share of the
     * constant is taken within each round, as the machine's speed drifts. Arguments: seconds per turn (1) and rounds (21).
     */
    public static void main(String[] args) throws IOException, InterruptedException {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 21;
        Score[][] scores = new Score[3][rounds];
        try (HttpRates http = new HttpRates()) {
            for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
                scores[0][Math.max(0, round)] = http.limit(Kind.PLAIN, CONNECTIONS, seconds);
                scores[1][Math.max(0, round)] = http.next(Kind.PLAIN, "", CONNECTIONS, seconds);
                scores[2][Math.max(0, round)] =
                        http.next(Kind.PLAIN, "?count=" + Door.BATCH_SIZE, CONNECTIONS, seconds);
            }
        }
        double constant = Score.median(scores[0]).rate();
        double single = Score.median(scores[1]).rate();
        double batch = Score.median(scores[2]).rate();
        double[] shares = IntStream.range(0, rounds)
                .mapToDouble(round -> scores[1][round].rate() / scores[0][round].rate())
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT,
                """
                | Route | Calls/s | Ids/s | Ratio | Target |
                |---|--:|--:|--:|--:|
                | A controller that returns a constant | %,.0f | | | |
                | Single ids | %,.0f | %,.0f | %.0f%% of the constant | 90%% |
                | Batches of %,d | %,.0f | %,.0f | %.0f× single ids | 100× |
                """,
                constant,
                single,
                single,
                100 * shares[rounds / 2],
                Door.BATCH_SIZE,
                batch,
                batch * Door.BATCH_SIZE,
                batch * Door.BATCH_SIZE / single);
    }

    /** Prints a {@link Result} for each kind, with connections in place of threads. No peer has a server to compare. */
    static void heat() throws IOException, InterruptedException {
        try (HttpRates http = new HttpRates()) {
            for (Kind kind : KINDS) {
                http.limit(kind, CONNECTIONS, 1);
                http.next(kind, "", CONNECTIONS, 2);
            }
            for (int connections : Heat.THREADS) {
                for (Kind kind : KINDS) {
                    Score[] limits = new Score[Heat.ROUNDS];
                    Score[] ours = new Score[Heat.ROUNDS];
                    for (int round = 0; round < Heat.ROUNDS; round++) {
                        limits[round] = http.limit(kind, connections, 1);
                        ours[round] = http.next(kind, "", connections, 1);
                    }
                    double limit = Score.median(limits).rate();
                    System.out.println(
                            new Result(kind, Door.HTTP, connections, "", Score.median(ours), Score.NONE, limit).line());
                }
            }
        }
    }

    private Score limit(Kind kind, int connections, int seconds) throws IOException, InterruptedException {
        String path = kind == Kind.SCRAMBLED ? "/cipher" : kind == Kind.PER_TENANT ? "/variables" : "/constant";
        return Wrk.load(server.url() + path, body(kind), connections, seconds);
    }

    private Score next(Kind kind, String query, int connections, int seconds) throws IOException, InterruptedException {
        return Wrk.load(
                server.url() + "/numerator/v1/sequences/" + kind.label() + "/next" + query,
                body(kind),
                connections,
                seconds);
    }

    private static String body(Kind kind) {
        return kind == Kind.PER_TENANT ? "{\"variables\":{\"tenant\":\"acme\"}}" : "";
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.delete(log);
    }

    /** Answers with a body like that of a single id, after no more work than the kind cannot avoid. */
    @RestController
    static final class Constant {

        record Values(List<String> values) {}

        private static final Values VALUES = new Values(List.of("12345678"));

        @PostMapping("/constant")
        Values constant() {
            return VALUES;
        }

        @PostMapping("/cipher")
        Values cipher() {
            return new Values(List.of(Limits.scrambled()));
        }

        @PostMapping("/variables")
        Values variables(@RequestBody Map<String, Object> unused) {
            return VALUES;
        }
    }
}
