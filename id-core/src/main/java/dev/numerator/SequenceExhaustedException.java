package dev.numerator;

import org.jspecify.annotations.Nullable;

/** The sequence has too few numbers left for the call. The call used up none. */
public class SequenceExhaustedException extends SequenceException {

    private static final long serialVersionUID = 1L;

    public SequenceExhaustedException(@Nullable String sequenceName, String problem) {
        super(sequenceName, problem);
    }

    /** For a counter whose next {@code count} values would pass {@code max}. */
    public static SequenceExhaustedException beyond(String sequenceName, long count, long max) {
        return new SequenceExhaustedException(
                sequenceName,
                "exhausted: " + (count == 1 ? "the next number" : "a batch of " + count) + " would pass " + max
                        + (max == Long.MAX_VALUE
                                ? ", the largest long."
                                : ", the largest that fits its width. Use more digits, or set overflow: widen."));
    }
}
