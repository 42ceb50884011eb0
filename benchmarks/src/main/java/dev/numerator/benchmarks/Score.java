package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * What one side achieved, with all its threads together. A figure that was not measured is NaN.
 *
 * @param rate values per second
 * @param bytes bytes allocated per value, including background threads' share
 * @param tail the 99.99th percentile of a call's time, in nanoseconds
 */
record Score(double rate, double bytes, double tail) {

    static final Score NONE = of(Double.NaN);

    /** Runs one JMH benchmark. */
    static Score measure(ChainedOptionsBuilder options) throws RunnerException {
        RunResult result = new Runner(options.timeUnit(TimeUnit.SECONDS)
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        double bytes = requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
        return new Score(result.getPrimaryResult().getScore(), bytes, Double.NaN);
    }

    /** The round with the middle rate. */
    static Score median(Score[] rounds) {
        return Stream.of(rounds)
                .sorted(Comparator.comparingDouble(Score::rate))
                .toList()
                .get(rounds.length / 2);
    }

    Score withTail(double nanos) {
        return new Score(rate, bytes, nanos);
    }

    static Score of(double rate) {
        return new Score(rate, Double.NaN, Double.NaN);
    }
}
