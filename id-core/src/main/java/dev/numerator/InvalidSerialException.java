package dev.numerator;

import org.jspecify.annotations.Nullable;

/** The text is not one that the sequence could print. The message gives the reason without repeating the text. */
public class InvalidSerialException extends SequenceException {

    private static final long serialVersionUID = 1L;

    public InvalidSerialException(@Nullable String sequenceName, String reason) {
        super(sequenceName, "not a valid serial: " + reason + ".");
    }
}
