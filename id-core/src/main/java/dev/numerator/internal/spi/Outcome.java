package dev.numerator.internal.spi;

/** What became of one {@link Operation}. */
public sealed interface Outcome {

    /** The reservation is durable. The range may be empty. */
    record Reserved(Range range) implements Outcome {}

    /** This operation failed, with the exception that {@link Operation#runAlone} would throw. */
    record Failed(RuntimeException failure) implements Outcome {}

    /** The outcomes that carry nothing. */
    enum Plain implements Outcome {
        /** The store has taken back what it could. */
        GIVEN_BACK,
        /** Nothing was done, because the row is locked or another node was quicker. A later round may succeed. */
        BUSY,
        /** Nothing was done, because this operation cannot be part of a round. It must be run alone. */
        ALONE
    }
}
