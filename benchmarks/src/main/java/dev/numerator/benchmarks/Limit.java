package dev.numerator.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * What no implementation can beat: a benchmark of the unavoidable work, or a fixed rate.
 *
 * @param rate million per second, if there is no benchmark
 * @param share how much of it meets a row's target
 */
record Limit(@Nullable String benchmark, double rate, double share) {

    static final Limit ATOMIC_LONG = of("LimitBenchmark.atomicLong");

    /** 4,096 ids per millisecond. */
    static final Limit SNOWFLAKE_LAYOUT = new Limit(null, 4.096, 0.98);

    static Limit of(String benchmark) {
        return new Limit(benchmark, Double.NaN, 0.85);
    }

    Score score(Meter meter, int threads) {
        return benchmark == null ? new Score(rate, Double.NaN, 0) : meter.score(benchmark, threads);
    }
}
