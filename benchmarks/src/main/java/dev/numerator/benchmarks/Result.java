package dev.numerator.benchmarks;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One row of the table. It travels from a measuring JVM as a line of text. */
record Result(int java, Kind kind, Door door, int threads, String peerName, Score ours, Score peer, double limit) {

    static final String MARK = "result\t";

    /** Far below one object per call, yet above what background fetches and JMH itself allocate. */
    private static final double NO_BYTES = 0.05;

    Result(Kind kind, Door door, int threads, String peerName, Score ours, Score peer, double limit) {
        this(Runtime.version().feature(), kind, door, threads, peerName, ours, peer, limit);
    }

    String line() {
        return Stream.of(
                        java,
                        kind,
                        door,
                        threads,
                        peerName,
                        ours.rate(),
                        ours.bytes(),
                        ours.tail(),
                        peer.rate(),
                        peer.bytes(),
                        peer.tail(),
                        limit)
                .map(String::valueOf)
                .collect(Collectors.joining("\t", MARK, ""));
    }

    static Result parse(String line) {
        List<String> cells = List.of(line.substring(MARK.length()).split("\t", -1));
        double[] figures =
                cells.stream().skip(5).mapToDouble(Double::parseDouble).toArray();
        return new Result(
                Integer.parseInt(cells.get(0)),
                Kind.valueOf(cells.get(1)),
                Door.valueOf(cells.get(2)),
                Integer.parseInt(cells.get(3)),
                cells.get(4),
                new Score(figures[0], figures[1], figures[2]),
                new Score(figures[3], figures[4], figures[5]),
                figures[6]);
    }

    double ratio() {
        return ours.rate() / peer.rate();
    }

    double shareOfLimit() {
        return ours.rate() / limit;
    }

    /** The multiple of the peer's rate to reach. */
    double target() {
        if (door != Door.HANDLE && !door.isYoung()) {
            return 2;
        }
        return switch (kind) {
            case DATED -> threads == 1 ? 4 : threads == 2 ? 2.5 : 2;
            case UNORDERED -> threads == 2 ? 10 : 2;
            case ORDER_NUMBER -> 3;
            default -> 2;
        };
    }

    /** The share of the limit that meets the target too. */
    double enoughOfLimit() {
        if (door == Door.HANDLE && kind.isCapped()) {
            return 0.98;
        } else if (kind == Kind.PLAIN && door == Door.ANNOTATION && threads == 1) {
            return 1 / 1.1;
        }
        return 0.85;
    }

    boolean isMet() {
        boolean mustNotAllocate = kind.numeric && kind != Kind.GAPLESS && (door == Door.HANDLE || door == Door.NAME);
        return (ratio() >= target() || shareOfLimit() >= enoughOfLimit())
                && !(mustNotAllocate && threads <= 2 && ours.bytes() >= NO_BYTES);
    }
}
