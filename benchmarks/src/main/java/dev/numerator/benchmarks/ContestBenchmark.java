package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.util.SampleBuffer;

/** The JVM's one contest, for JMH. Each side has a method of its own, so that no call site sees two of them. */
@State(Scope.Thread)
public class ContestBenchmark {

    static volatile @Nullable Contest contest;

    /** The time of every call of the latest timed run, from all its threads. */
    static SampleBuffer times = new SampleBuffer();

    private final Call ours = requireNonNull(contest).ours();
    private final Call peer = requireNonNull(contest).peer();
    private final @Nullable Call limit = requireNonNull(contest).limit();
    private final SampleBuffer own = new SampleBuffer();

    @Benchmark
    public void ours(Names names, Blackhole sink) {
        ours.run(names, sink);
    }

    @Benchmark
    public void peer(Names names, Blackhole sink) {
        peer.run(names, sink);
    }

    @Benchmark
    public void limit(Names names, Blackhole sink) {
        requireNonNull(limit).run(names, sink);
    }

    @Benchmark
    public void oursTimed(Names names, Blackhole sink) {
        long began = System.nanoTime();
        ours.run(names, sink);
        own.add(System.nanoTime() - began);
    }

    @Benchmark
    public void peerTimed(Names names, Blackhole sink) {
        long began = System.nanoTime();
        peer.run(names, sink);
        own.add(System.nanoTime() - began);
    }

    @TearDown
    public void handIn() {
        synchronized (ContestBenchmark.class) {
            times.addAll(own);
        }
    }
}
