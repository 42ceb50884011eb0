package dev.numerator.benchmarks;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A row's scores on one number of threads, judged against its target: a line of the Markdown table. */
record Comparison(
        Row row,
        int threads,
        double target,
        Score ours,
        Score peer,
        @Nullable Score limit) {

    static final String HEADER = """
            | Call | Threads | Numerator | Peer | Limit | Ratio | Target | Bytes per call (peer) | Result |
            |---|--:|--:|--:|--:|--:|--:|--:|---|""";

    static final String LEGEND = """
            Rates are million (M) or thousand (k) calls/s ± their standard deviation. The ratio and the target are multiples of the peer's rate.
            A target marked * is 85% of the limit (98% of a snowflake layout's), which is lower than the row's usual target.""";

    /** Far below one object per call, yet above what background fetches and JMH itself allocate. */
    private static final double NO_BYTES = 0.05;

    String line() {
        double ratio = ours.rate() / peer.rate();
        double needed = limit == null || row.limit() == null
                ? target
                : Math.min(target, row.limit().share() * limit.rate() / peer.rate());
        boolean allocates = row.allocationFree() && ours.bytes() >= NO_BYTES;
        return String.format(
                Locale.ROOT,
                "| %s | %d | %s | %s | %s | %.2f× | %.2f×%s | %.1f (%.1f) | %s |",
                row.name(),
                threads,
                rate(ours),
                rate(peer),
                limit == null ? "" : rate(limit),
                ratio,
                needed,
                needed < target ? "*" : "",
                ours.bytes(),
                peer.bytes(),
                allocates ? "missed: allocates" : ratio >= needed ? "met" : "missed");
    }

    private static String rate(Score score) {
        double scale = score.rate() < 1 ? 1000 : 1;
        String format = (Double.isNaN(score.deviation()) ? "%.2f" : "%.2f ± %.1f") + (scale == 1 ? " M" : " k");
        return String.format(Locale.ROOT, format, score.rate() * scale, score.deviation() * scale);
    }
}
