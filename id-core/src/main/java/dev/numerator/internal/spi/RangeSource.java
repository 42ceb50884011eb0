package dev.numerator.internal.spi;

/** One node's access to one counter. It remembers what the node has seen of it, and is thread-safe. */
public interface RangeSource {

    /**
     * Records the definition if it is new, and reserves {@link RangeRequest#grant}. Returns only when that is
     * durable; throws if the outcome is unknown.
     */
    Range reserve(RangeRequest request);

    /** Makes every later reservation start above {@code value}, and lifts a suspension that lies below it. */
    void advanceTo(long value);

    /**
     * Offers back all that this source reserved above {@code lastUsed}. The node has stopped issuing from it. The store
     * may keep any of it.
     */
    void giveBack(long lastUsed);

    /**
     * The highest value of the narrowest width that any node uses, as of the last reservation. The store keeps each node
     * to its share of that width. {@link Long#MAX_VALUE} if the store knows of none.
     */
    default long width() {
        return Long.MAX_VALUE;
    }
}
