package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The starter's bean in a real application. */
@State(Scope.Benchmark)
public class NumeratorBenchmark {

    private final StarterApplication application = new StarterApplication();
    private final SequenceGenerator generator = application.generator;
    private final Sequence plain = generator.sequence("plain");
    private final Sequence padded = generator.sequence("padded");
    private final Sequence dated = generator.sequence("dated");

    @Benchmark
    public long nextLong() {
        return plain.nextLong();
    }

    @Benchmark
    public long nextLongByName() {
        return generator.nextLong("plain");
    }

    @Benchmark
    public String padded() {
        return padded.next();
    }

    @Benchmark
    public String paddedByName() {
        return generator.next("plain", 12);
    }

    @Benchmark
    public String dated() {
        return dated.next();
    }

    @TearDown
    public void close() {
        application.close();
    }
}
