package dev.numerator.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The results as a Markdown page. */
final class Report {

    private static final String SECTION = "## Java ";
    private static final String HEADER = """
            | Kind | Door | Threads | Values/s | Peer | Its values/s | Ratio | Of the limit | Bytes (peer) | p99.99 (peer) | Target |
            |---|---|--:|--:|---|--:|--:|--:|--:|--:|---|
            """;

    private Report() {}

    static String page(Collection<Row> rows, String method) {
        StringBuilder page = new StringBuilder("# Benchmark results\n\n")
                .append("`scripts/benchmark` writes this page. [Benchmarks](benchmarks.md) explains its columns.\n")
                .append(method)
                .append(String.format(
                        Locale.ROOT,
                        " %d of %d rows meet their target.\n",
                        rows.stream().filter(Row::isMet).count(),
                        rows.size()))
                .append("The figures of one row come from one run. Different rows may come from different runs.\n");
        rows.stream().map(Row::java).distinct().forEach(java -> {
            page.append('\n').append(SECTION).append(java).append("\n\n").append(HEADER);
            rows.stream()
                    .filter(row -> row.java() == java)
                    .forEach(row -> page.append(row.text()).append('\n'));
        });
        return page.toString();
    }

    /** The inverse of {@link #page}. */
    static List<Row> rows(String page) {
        List<Row> rows = new ArrayList<>();
        int java = 0;
        for (String line : page.lines().toList()) {
            if (line.startsWith(SECTION)) {
                java = Integer.parseInt(line.substring(SECTION.length()));
            } else if (line.startsWith("|") && !HEADER.contains(line)) {
                rows.add(new Row(java, line));
            }
        }
        return rows;
    }

    static Row row(Result result) {
        String cells = String.join(
                " | ",
                result.kind().label(),
                result.door().label(),
                Integer.toString(result.threads()),
                rate(result.ours().rate()),
                result.peerName(),
                rate(result.peer().rate()),
                figure(result.ratio(), "×"),
                figure(100 * result.shareOfLimit(), "%"),
                pair(bytes(result.ours().bytes()), bytes(result.peer().bytes())),
                pair(time(result.ours().tail()), time(result.peer().tail())),
                result.isMet() ? "met" : "**missed**");
        return new Row(result.java(), "| " + cells + " |");
    }

    static String rate(double perSecond) {
        return perSecond >= 1e6 ? figure(perSecond / 1e6, " M") : figure(perSecond / 1e3, " k");
    }

    static double parseRate(String rate) {
        return Double.parseDouble(rate.replace(" M", "e6").replace(" k", "e3"));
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
