package dev.numerator.internal.segment;

/**
 * Estimates how many values a counter should hold: enough for {@code reserve} at the recent rate, but no more than ten
 * times what it recently issued. Immutable, so the next period's counter can start from it.
 *
 * @param recent how many values were issued, with older ones counting exponentially less
 * @param span how many milliseconds were observed, weighted likewise
 * @param rate values per millisecond
 * @param sampledAt the clock at the last sample
 */
record Demand(double recent, double span, double rate, long sampledAt) {

    /** The next fetch starts when the held values fall to this share of the target. */
    static final double LOW_WATER = 0.8;

    /** Raises the target, so that the values held when a fetch starts still last longer than {@code reserve}. */
    private static final double HEADROOM = 1.35;

    private static final double GROWTH = 10;
    private static final long SHORTEST_MEMORY = 60_000;

    /** Fewer values tell a rate only after half the memory has passed. Five orders in one minute are chance, not a trend. */
    private static final int SMALLEST_SAMPLE = 16;

    /** No demand is known, and the time is counted from {@code now}. */
    static Demand unknown(long now) {
        return new Demand(0, 0, 0, now);
    }

    boolean isKnown() {
        return recent > 0;
    }

    /** With {@code issued} more values since the last sample; this same object if they are too few to tell a rate. */
    Demand sample(long issued, long now, long reserveMillis) {
        double elapsed = Math.max((double) (now - sampledAt), 0.1);
        double memory = (double) Math.max(reserveMillis, SHORTEST_MEMORY);
        double fade = Math.exp(-elapsed / memory);
        if (issued <= 0 || issued * GROWTH < recent * fade || (issued < SMALLEST_SAMPLE && elapsed < memory / 2)) {
            return this;
        }
        double newRecent = recent * fade + issued;
        double newSpan = span * fade + elapsed;
        return new Demand(newRecent, newSpan, Math.max(newRecent / newSpan, issued / elapsed), now);
    }

    long target(long reserveMillis) {
        return (long) Math.ceil(Math.min(rate * reserveMillis * HEADROOM, recent * GROWTH));
    }
}
