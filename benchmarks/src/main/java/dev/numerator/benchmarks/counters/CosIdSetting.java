package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.CosIdChains;
import java.util.List;

/** How CosId is set up for a count of statements. */
record CosIdSetting(int step, int safeDistance) {

    /** Numerator's default {@code reserve}. */
    private static final int OUTAGE_SECONDS = 600;

    /** That of CosId's own benchmark, and one that always holds 10 minutes of ids, and at most 20. */
    static List<CosIdSetting> both(double idsPerSecond) {
        return List.of(
                new CosIdSetting(CosIdChains.STEP, CosIdChains.SAFE_DISTANCE),
                new CosIdSetting((int) Math.round(idsPerSecond * OUTAGE_SECONDS), 1));
    }

    void report(String label, double ours, double theirs) {
        Row.print(
                Row.text("Statements per million ids, %s, beside CosId's step %,d", label, step),
                Row.text("%,.1f to %,.1f: %.2f×", ours, theirs, ours / theirs),
                "At most 0.5× CosId",
                ours <= theirs / 2);
    }
}
