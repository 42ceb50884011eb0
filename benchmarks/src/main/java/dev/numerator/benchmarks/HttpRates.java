package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Loads one server with wrk on loopback: a controller that returns a constant, single ids, and batches. The three take
 * turns, so that drift meets them all, and each figure is the median of its rounds.
 *
 * <p>Arguments: seconds per turn (3), rounds (5), warm-up rounds (5).
 */
public final class HttpRates {

    private static final int BATCH = 1_000;
    private static final String TOKEN = "a-token-of-the-usual-length-0123456789";
    private static final String NEXT = "/numerator/v1/sequences/order-id/next";
    private static final List<String> PATHS = List.of("/constant", NEXT, NEXT + "?count=" + BATCH);
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s*([0-9.]+)");

    private HttpRates() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
        int warmup = args.length > 2 ? Integer.parseInt(args[2]) : 5;
        double[][] rates = new double[PATHS.size()][rounds];
        Path scratch = Files.createTempDirectory("http-rates");
        try (ScratchDatabase database = new ScratchDatabase();
                ConfigurableApplicationContext server = start(database, scratch.resolve("server.log"))) {
            Path script = Files.writeString(scratch.resolve("post.lua"), "wrk.method = 'POST'\n");
            String root = "http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port");
            for (int round = -warmup; round < rounds; round++) {
                for (int i = 0; i < PATHS.size(); i++) {
                    rates[i][Math.max(0, round)] = wrk(script, root + PATHS.get(i), seconds);
                }
            }
        } finally {
            FileSystemUtils.deleteRecursively(scratch);
        }
        double constant = median(rates[0]);
        double single = median(rates[1]);
        double batch = median(rates[2]);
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
                100 * single / constant,
                BATCH,
                batch,
                batch * BATCH,
                batch * BATCH / single);
    }

    private static ConfigurableApplicationContext start(ScratchDatabase database, Path log) {
        return new SpringApplicationBuilder(StarterApplication.Configuration.class, Constant.class)
                .properties(
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.username=" + database.user(),
                        "spring.datasource.password=" + database.password(),
                        "logging.config=classpath:http-rates-logback.xml",
                        "logging.file.name=" + log,
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "numerator.server.enabled=true",
                        "numerator.server.clients.load.token=" + TOKEN,
                        "numerator.server.clients.load.sequences=order-id")
                .run("--spring.main.web-application-type=servlet");
    }

    private static double wrk(Path script, String url, int seconds) throws IOException, InterruptedException {
        Process wrk = new ProcessBuilder(
                        "wrk", "-t1", "-c16", "-d" + seconds, "-s" + script, "-HAuthorization: Bearer " + TOKEN, url)
                .redirectErrorStream(true)
                .start();
        String report = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        Matcher rate = RATE.matcher(report);
        if (wrk.waitFor() != 0 || report.contains("Non-2xx") || report.contains("Socket errors") || !rate.find()) {
            throw new IllegalStateException("Calls failed:\n" + report);
        }
        return Double.parseDouble(rate.group(1));
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return (values[values.length / 2] + values[(values.length - 1) / 2]) / 2;
    }

    /** Answers with a body like that of a single id. */
    @RestController
    static final class Constant {

        record Values(List<String> values) {}

        private static final Values VALUES = new Values(List.of("12345678"));

        @PostMapping("/constant")
        Values constant() {
            return VALUES;
        }
    }
}
