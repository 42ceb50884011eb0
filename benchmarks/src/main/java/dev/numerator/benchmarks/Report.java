package dev.numerator.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** The results as a Markdown page. */
final class Report {

    private static final String HEADER = """
            | Kind | Door | Threads | Values/s | Peer | Its values/s | Ratio | Of the limit | Bytes (peer) | p99.99 (peer) | Target |
            |---|---|--:|--:|---|--:|--:|--:|--:|--:|---|
            """;

    private Report() {}

    static String page(List<Result> results, String method) {
        StringBuilder page = new StringBuilder("# Benchmark results\n\n")
                .append("`scripts/benchmark` writes this page. [Benchmarks](benchmarks.md) explains its columns.\n")
                .append(method)
                .append(String.format(
                        Locale.ROOT,
                        " %d of %d rows meet their target.%n",
                        results.stream().filter(Result::isMet).count(),
                        results.size()));
        results.stream().map(Result::java).distinct().forEach(java -> {
            page.append("\n## Java ").append(java).append("\n\n").append(HEADER);
            results.stream().filter(result -> result.java() == java).forEach(result -> page.append(row(result)));
        });
        return page.toString();
    }

    static String row(Result result) {
        return String.join(
                        " | ",
                        "| " + result.kind().label(),
                        result.door().label(),
                        Integer.toString(result.threads()),
                        rate(result.ours().rate()),
                        result.peerName(),
                        rate(result.peer().rate()),
                        figure(result.ratio(), "×"),
                        figure(100 * result.shareOfLimit(), "%"),
                        pair(bytes(result.ours().bytes()), bytes(result.peer().bytes())),
                        pair(time(result.ours().tail()), time(result.peer().tail())),
                        result.isMet() ? "met" : "**missed**")
                + " |\n";
    }

    static String rate(double perSecond) {
        return perSecond >= 1e6 ? figure(perSecond / 1e6, " M") : figure(perSecond / 1e3, " k");
    }

    private static String time(double nanos) {
        return nanos >= 1e6 ? figure(nanos / 1e6, " ms") : figure(nanos / 1e3, " µs");
    }

    private static String bytes(double bytes) {
        return Double.isNaN(bytes) ? "" : Long.toString(Math.round(bytes));
    }

    private static String pair(String ours, String peer) {
        return peer.isEmpty() ? ours : ours + " (" + peer + ")";
    }

    /** To three significant digits; "" if it was not measured. */
    static String figure(double value, String unit) {
        return Double.isFinite(value) ? new BigDecimal(value, new MathContext(3)).toPlainString() + unit : "";
    }
}
