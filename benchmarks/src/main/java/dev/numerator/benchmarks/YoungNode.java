package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * A plain JMH benchmark of a node's first seconds. Unlike in a {@link Heat}, each side has a fresh JVM with the default heap,
 * and all its threads begin at once on a counter that has never issued.
 */
@State(Scope.Benchmark)
@Fork(1)
@Threads(YoungNode.THREADS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 1, time = 2)
public class YoungNode {

    static final int THREADS = 2;

    @Param("PADDED")
    String kind = "";

    @Param("YOUNG_NAME")
    String door = "";

    @Param({"ours", "peer"})
    String side = "";

    private final Resources resources = new Resources();
    private @Nullable Call call;

    /** Prints the {@link Result} of forks that take turns. */
    static void heat(Kind kind, Door door) throws RunnerException {
        Score[] ours = new Score[Heat.ROUNDS];
        Score[] peer = new Score[Heat.ROUNDS];
        for (int round = 0; round < Heat.ROUNDS; round++) {
            ours[round] = fork(kind, door, "ours");
            peer[round] = fork(kind, door, "peer");
        }
        System.out.println(
                new Result(kind, door, THREADS, kind.peer, Score.median(ours), Score.median(peer), Double.NaN).line());
    }

    private static Score fork(Kind kind, Door door, String side) throws RunnerException {
        return Score.measure(new OptionsBuilder()
                .include(Pattern.quote(YoungNode.class.getName()))
                .param("kind", kind.name())
                .param("door", door.name())
                .param("side", side));
    }

    @Setup
    public void start() {
        Contest contest =
                MemoryContests.of(Kind.valueOf(kind), Door.valueOf(door).whenGrown(), resources);
        call = side.equals("ours") ? contest.ours() : contest.peer();
    }

    @Benchmark
    public void next(Names names, Blackhole sink) {
        requireNonNull(call).run(names, sink);
    }

    @TearDown
    public void stop() {
        resources.close();
        PrefetchWorkerExecutorService.shared().shutdown();
    }
}
