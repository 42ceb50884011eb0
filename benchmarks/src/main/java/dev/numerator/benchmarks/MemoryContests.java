package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import java.time.Duration;
import java.util.List;

/** The contests whose calls are served from memory. */
final class MemoryContests {

    /** With many names, each has issued this many before the measuring, so that its ranges are past their first sizes. */
    private static final int ISSUED_BEFORE = 20_000;

    /** A JVM that uses less processor time than this in a second is taken to be idle. */
    private static final Duration IDLE_CPU = Duration.ofMillis(100);

    private static final int LONGEST_PREFETCH_SECONDS = 60;

    private MemoryContests() {}

    static Contest of(Kind kind, Door door, Resources resources) {
        List<String> properties = door.declare(kind);
        SequenceGenerator generator = door == Door.CLIENT
                ? resources.add(new ServerAndClient(properties)).generator
                : resources.add(new StarterApplication(properties)).generator;
        Call ours = door == Door.MANY_NAMES ? manyNames(kind, generator) : oneName(kind, door, generator);
        Call peer = new Peers(resources).call(kind, door);
        if (door == Door.MANY_NAMES) {
            awaitPrefetching();
        }
        return new Contest(
                ours, kind.peer, peer, Limits.call(kind, door), door == Door.BATCH ? Door.BATCH_SIZE : 1, false);
    }

    /** Both sides go on fetching for thousands of counters after their first calls, which would slow down either's turn. */
    private static void awaitPrefetching() {
        Pace pace = new Pace(Duration.ofSeconds(1));
        Duration used = Duration.ZERO;
        for (int second = 0; second < LONGEST_PREFETCH_SECONDS; second++) {
            pace.awaitTurn();
            Duration before = used;
            used = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            if (used.minus(before).compareTo(IDLE_CPU) < 0) {
                return;
            }
        }
    }

    private static Call oneName(Kind kind, Door door, SequenceGenerator generator) {
        Sequence named = generator.sequence(Names.ONE);
        Sequence handle = kind == Kind.PER_TENANT ? named.with("tenant", Names.ONE) : named;
        if (door == Door.BATCH) {
            return kind.numeric
                    ? (names, sink) -> sink.consume(handle.nextLongs(Door.BATCH_SIZE))
                    : (names, sink) -> sink.consume(handle.nextBatch(Door.BATCH_SIZE));
        } else if (door != Door.NAME) {
            return kind.numeric
                    ? (names, sink) -> sink.consume(handle.nextLong())
                    : (names, sink) -> sink.consume(handle.next());
        } else if (kind == Kind.PADDED) {
            return (names, sink) -> sink.consume(generator.next("undeclared", 12));
        }
        return kind.numeric
                ? (names, sink) -> sink.consume(generator.nextLong(Names.ONE))
                : (names, sink) -> sink.consume(generator.next(Names.ONE));
    }

    private static Call manyNames(Kind kind, SequenceGenerator generator) {
        Sequence tenants = generator.sequence(Names.ONE);
        Names.ALL.parallelStream().forEach(name -> {
            // A counter's first call does not count as demand, so the large batch comes second.
            for (int count : List.of(1, ISSUED_BEFORE)) {
                switch (kind) {
                    case PER_TENANT -> tenants.with("tenant", name).nextBatch(count);
                    case DATED -> generator.sequence(name).nextBatch(count);
                    case SNOWFLAKE -> generator.nextLong(name);
                    default -> generator.sequence(name).nextLongs(count);
                }
            }
        });
        return switch (kind) {
            case PER_TENANT ->
                (names, sink) ->
                        sink.consume(tenants.with("tenant", names.next()).next());
            case DATED, CHECK_DIGIT, SCRAMBLED -> (names, sink) -> sink.consume(generator.next(names.next()));
            case PADDED -> (names, sink) -> sink.consume(generator.next(names.next(), 12));
            default -> (names, sink) -> sink.consume(generator.nextLong(names.next()));
        };
    }
}
