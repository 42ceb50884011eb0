package dev.numerator;

import org.jspecify.annotations.Nullable;

/**
 * Another transaction held a gapless counter's row past the timeout, or the two deadlocked. Roll back and run the whole
 * transaction again; no number is lost.
 */
public class SequenceLockException extends SequenceUnavailableException {

    private static final long serialVersionUID = 1L;

    public SequenceLockException(String sequenceName, String problem, @Nullable Throwable cause) {
        super(sequenceName, problem, cause);
    }
}
