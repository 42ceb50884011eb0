package dev.numerator;

/** What happens when a number outgrows the width of {@code {seq:N}}. It is never cut or wrapped. */
public enum Overflow {
    /** Throw {@link SequenceExhaustedException}. */
    FAIL,
    /** Print more digits. */
    WIDEN
}
