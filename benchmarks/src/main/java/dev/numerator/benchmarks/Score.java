package dev.numerator.benchmarks;

import java.util.Comparator;
import java.util.stream.Stream;

/**
 * What one side achieved, with all its threads together. A figure that was not measured is NaN.
 *
 * @param rate values per second
 * @param bytes bytes allocated per value, including background threads' share
 * @param tail the 99.99th percentile of a call's time, in nanoseconds
 */
record Score(double rate, double bytes, double tail) {

    static final Score NONE = of(Double.NaN);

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
