package dev.numerator.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * Measures one kind through one door, in a JVM of its own, and prints its {@link Result}s. The sides take turns, so that
 * all meet the same machine.
 *
 * <p>Arguments: the kind, the door, and the milliseconds of a turn.
 */
public final class Heat {

    static final List<Integer> THREADS = List.of(1, 2, 16);
    static final int ROUNDS = 3;

    private static final double LAYOUT_RATE = 4_096_000;
    private static final int WARM_UP_MILLIS = 400;
    private static final int BURST_MILLIS = 100;

    private final Contest contest;
    private final int turn;

    /** A snowflake must first use up what it may borrow from the future, or a short turn would flatter it. */
    private final boolean capped;

    private Heat(Contest contest, int turn, boolean capped) {
        this.capped = capped;
        this.contest = contest;
        this.turn = contest.slow() ? 2 * turn : turn;
    }

    public static void main(String[] args) throws IOException, InterruptedException, RunnerException {
        Kind kind = Kind.valueOf(args[0]);
        Door door = Door.valueOf(args[1]);
        int turn = Integer.parseInt(args[2]);
        if (door == Door.HTTP) {
            HttpRates.heat();
            return;
        } else if (door.isYoung()) {
            YoungNode.heat(kind, door);
            return;
        }
        try (Resources resources = new Resources()) {
            new Heat(contest(kind, door, resources), turn, kind.isCapped()).run(kind, door);
        } finally {
            PrefetchWorkerExecutorService.shared().shutdown();
        }
    }

    private static Contest contest(Kind kind, Door door, Resources resources) {
        if (door == Door.ANNOTATION) {
            return new EntityContests(kind, resources).contest(resources);
        } else if (kind == Kind.GAPLESS) {
            return new GaplessContests(resources.add(new StarterApplication(door.declare(kind)))).of(door);
        }
        return MemoryContests.of(kind, door, resources);
    }

    private void run(Kind kind, Door door) throws RunnerException {
        ContestBenchmark.contest = contest;
        List<String> sides = contest.limit() == null ? List.of("ours", "peer") : List.of("ours", "peer", "limit");
        for (int round = 0; round < (contest.slow() ? 4 : 2); round++) {
            for (String side : sides) {
                jmh(side, 1, WARM_UP_MILLIS);
            }
        }
        for (int threads : THREADS) {
            Score[][] rounds = new Score[sides.size()][ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                for (int side = 0; side < sides.size(); side++) {
                    rounds[side][round] = jmh(sides.get(side), threads, turn);
                }
            }
            double limit = sides.size() > 2 ? Score.median(rounds[2]).rate() : capped ? LAYOUT_RATE : Double.NaN;
            Score ours = Score.median(rounds[0]).withTail(tail("oursTimed", threads));
            Score peer = Score.median(rounds[1]).withTail(tail("peerTimed", threads));
            System.out.println(new Result(kind, door, threads, contest.peerName(), ours, peer, limit).line());
        }
    }

    private double tail(String side, int threads) throws RunnerException {
        ContestBenchmark.times = new SampleBuffer();
        jmh(side, threads, turn);
        return ContestBenchmark.times.getStatistics(1).getPercentile(99.99);
    }

    private Score jmh(String side, int threads, int millis) throws RunnerException {
        return Score.measure(new OptionsBuilder()
                .include(Pattern.quote(ContestBenchmark.class.getName() + "." + side) + "$")
                .forks(0)
                .threads(threads)
                .operationsPerInvocation(contest.values())
                .warmupIterations(capped ? 1 : 0)
                .warmupTime(TimeValue.milliseconds(BURST_MILLIS))
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(millis)));
    }
}
