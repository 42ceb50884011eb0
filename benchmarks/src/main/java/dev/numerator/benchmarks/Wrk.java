package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Loads a URL with POST requests, through the program wrk. */
final class Wrk {

    private static final Pattern FIGURES = Pattern.compile("figures (\\d+) (\\d+) (\\d+)");
    private static final String SCRIPT = """
            wrk.method = 'POST'
            if [[%1$s]] ~= '' then
              wrk.body = [[%1$s]]
              wrk.headers['Content-Type'] = 'application/json'
            end
            function done(summary, latency)
              print(string.format('figures %%d %%d %%d', summary.requests, summary.duration, latency:percentile(99.99)))
            end
            """;

    private Wrk() {}

    /** Requests per second. The body is JSON, or "". */
    static Score load(String url, String body, int connections, int seconds) throws IOException, InterruptedException {
        Path script = Files.writeString(Files.createTempFile("post", ".lua"), SCRIPT.formatted(body));
        try {
            String token = "-HAuthorization: Bearer " + StarterApplication.TOKEN;
            Process wrk = new ProcessBuilder(
                            "wrk", "-t1", "-c" + connections, "-d" + seconds, "-s" + script, token, url)
                    .redirectErrorStream(true)
                    .start();
            String report = new String(wrk.getInputStream().readAllBytes(), UTF_8);
            Matcher figures = FIGURES.matcher(report);
            if (wrk.waitFor() != 0
                    || report.contains("Non-2xx")
                    || report.contains("Socket errors")
                    || !figures.find()) {
                throw new IllegalStateException("Calls failed:\n" + report);
            }
            double rate = 1e6 * Double.parseDouble(figures.group(1)) / Double.parseDouble(figures.group(2));
            return Score.of(rate).withTail(1e3 * Double.parseDouble(figures.group(3)));
        } finally {
            Files.delete(script);
        }
    }
}
