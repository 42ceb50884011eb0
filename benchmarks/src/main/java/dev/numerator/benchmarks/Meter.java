package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs benchmarks through JMH in one-second iterations, each only once however many rows name it. */
final class Meter {

    private record Run(String benchmark, int threads) {}

    private final Map<Run, Score> scores = new HashMap<>();
    private final int forks;
    private final int warmupSeconds;
    private final int seconds;
    private final VerboseMode verbosity;

    Meter(int forks, int warmupSeconds, int seconds, boolean verbose) {
        this.forks = forks;
        this.warmupSeconds = warmupSeconds;
        this.seconds = seconds;
        this.verbosity = verbose ? VerboseMode.NORMAL : VerboseMode.SILENT;
    }

    Score score(String benchmark, int threads) {
        return scores.computeIfAbsent(new Run(benchmark, threads), this::measure);
    }

    String method() {
        return String.format(
                Locale.ROOT,
                "JMH, %d fork(s) of %d s after %d s of warm-up, three times that where each call needs the database; Java %s on %d cores.",
                forks,
                seconds,
                warmupSeconds,
                System.getProperty("java.version"),
                Runtime.getRuntime().availableProcessors());
    }

    /** Code that waits for a database is called too seldom to be compiled, or measured, as quickly as the rest. */
    private static int patience(Run run) {
        return run.benchmark().matches("(Gapless|SaveAll)Benchmark\\..*") ? 3 : 1;
    }

    private Score measure(Run run) {
        System.err.println("Measuring " + run.benchmark() + " on " + run.threads() + " thread(s)");
        Options options = new OptionsBuilder()
                .include("^" + Pattern.quote(Meter.class.getPackageName() + "." + run.benchmark()) + "$")
                .threads(run.threads())
                .mode(Mode.Throughput)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(forks)
                .warmupIterations(warmupSeconds * patience(run))
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(seconds * patience(run))
                .measurementTime(TimeValue.seconds(1))
                // A growing heap would add the cost of its first page faults to whichever side allocates.
                .jvmArgsPrepend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
        try {
            RunResult result =
                    new Runner(options, OutputFormatFactory.createFormatInstance(System.err, verbosity)).runSingle();
            Result<?> rate = result.getPrimaryResult();
            Result<?> bytes = requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
            // The last iteration also counts what closing the application allocates.
            return new Score(
                    rate.getScore(),
                    rate.getStatistics().getStandardDeviation(),
                    bytes.getStatistics().getMin());
        } catch (RunnerException e) {
            throw new IllegalStateException(run.benchmark() + " failed; --verbose shows its output", e);
        }
    }
}
