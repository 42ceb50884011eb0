package dev.numerator.internal.spi;

import org.jspecify.annotations.Nullable;

/**
 * One counter's part in a {@linkplain RangeStore#run round}: a reservation or a give-back.
 *
 * @param request what to reserve; null for a give-back
 * @param lastUsed for a give-back, as in {@link RangeSource#giveBack}
 */
public record Operation(RangeSource source, @Nullable RangeRequest request, long lastUsed) {

    public static Operation reserve(RangeSource source, RangeRequest request) {
        return new Operation(source, request, -1);
    }

    public static Operation giveBack(RangeSource source, long lastUsed) {
        return new Operation(source, null, lastUsed);
    }

    /** The same operation, for a store that passes it on to another. */
    public Operation on(RangeSource other) {
        return new Operation(other, request, lastUsed);
    }

    /** Runs it outside a round. It may wait for a lock, and throws as its source does. */
    public Outcome runAlone() {
        if (request != null) {
            return new Outcome.Reserved(source.reserve(request));
        }
        source.giveBack(lastUsed);
        return Outcome.Plain.GIVEN_BACK;
    }
}
