package dev.numerator;

/** Where the numbers of a sequence come from. */
public enum SequenceType {
    /** Ranges reserved in the store and issued from memory. Gaps are possible. */
    SEGMENT,
    /** A counter that moves inside the caller's transaction, so that a rollback gives the number back. */
    GAPLESS,
    /** Time-ordered ids from a leased worker number, with no counter. */
    SNOWFLAKE
}
