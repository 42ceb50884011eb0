package dev.numerator.benchmarks;

import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The work that no generator can avoid. */
@State(Scope.Benchmark)
public class LimitBenchmark {

    private final AtomicLong counter = new AtomicLong();

    @Benchmark
    public long atomicLong() {
        return counter.incrementAndGet();
    }
}
