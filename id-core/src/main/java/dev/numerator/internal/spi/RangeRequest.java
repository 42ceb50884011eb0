package dev.numerator.internal.spi;

/**
 * What a node asks of a counter. Only the store knows how much is left, so the store calls {@link #grant} on the stored row.
 *
 * @param needed how many values callers are waiting for: all of them are granted, or none
 * @param wanted the size that the node would like, the needed ones included
 * @param held how many values the node holds already
 * @param above every granted value is above this one
 * @param max no granted value is above this one
 * @param width the largest value of the narrowest width in use: a node holds at most 1% of what remains below it
 */
public record RangeRequest(long needed, long wanted, long held, long above, long max, long width) {

    private static final int SHARE = 100;

    /**
     * The range to reserve, which may be empty.
     *
     * @param highWater the highest value that may have been issued
     * @param stride with {@code remainder}, the residue class that the store owns; 1 and 0 for all values
     */
    public Range grant(long highWater, int stride, int remainder) {
        long floor = Math.max(highWater, above);
        Range none = new Range(floor - Math.floorMod(floor - remainder, (long) stride), 0, stride);
        if (needed > none.room(max)) {
            return none;
        }
        long spare = Math.max(0, mayHold(none.take(needed), width) - held);
        return none.take(Math.max(needed, Math.min(wanted, needed + spare)));
    }

    /** The same request, for values that are also above {@code floor}. */
    public RangeRequest withFloor(long floor) {
        return new RangeRequest(needed, wanted, held, Math.max(above, floor), max, width);
    }

    /** The same request, where another node uses the given width. */
    public RangeRequest within(long otherWidth) {
        return new RangeRequest(needed, wanted, held, above, max, Math.min(width, otherWidth));
    }

    /** The same request, for no more than callers are waiting for. */
    public RangeRequest onlyNeeded() {
        return new RangeRequest(needed, needed, held, above, max, width);
    }

    /** How many values a node may hold once the counter stands at the end of {@code latest}. */
    public static long mayHold(Range latest, long width) {
        return latest.drop(latest.count()).room(width) / SHARE;
    }
}
