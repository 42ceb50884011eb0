package dev.numerator;

import org.jspecify.annotations.Nullable;

/** No number could be had in time. The cause is the store's last failure, if any. Trying again later is safe. */
public class SequenceUnavailableException extends SequenceException {

    private static final long serialVersionUID = 1L;

    public SequenceUnavailableException(@Nullable String sequenceName, String problem, @Nullable Throwable cause) {
        super(sequenceName, problem, cause);
    }
}
