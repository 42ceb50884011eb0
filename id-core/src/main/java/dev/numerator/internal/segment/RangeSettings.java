package dev.numerator.internal.segment;

import org.jspecify.annotations.Nullable;

/**
 * The bounds of a sequence's values and ranges.
 *
 * @param start the lowest value
 * @param max the highest value
 * @param step the smallest range; null to derive it from the width
 * @param maxStep the largest range reserved ahead of demand
 * @param ordered whether values must rise within the process
 * @param readable whether people read the values, and would notice a jump
 */
public record RangeSettings(
        long start, long max, @Nullable Long step, long maxStep, boolean ordered, boolean readable) {

    private static final long DEFAULT_STEP = 100;
    private static final long STEPS_PER_WIDTH = 10_000;

    /** Whether demand alone sizes the ranges, from the first one on. */
    boolean fitsDemand() {
        return readable && step == null;
    }

    /** The smallest range, for a width whose highest value is given. */
    long stepWithin(long width) {
        long derived = width >= DEFAULT_STEP * STEPS_PER_WIDTH ? DEFAULT_STEP : (width + 1) / STEPS_PER_WIDTH;
        return Math.min(maxStep, step != null ? step : readable ? 1 : Math.max(1, derived));
    }
}
