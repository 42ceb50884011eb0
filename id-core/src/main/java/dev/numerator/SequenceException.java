package dev.numerator;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The root of all that Numerator throws. Control characters in its message are escaped, so it is safe to log. */
public class SequenceException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final @Nullable String sequenceName;

    public SequenceException(@Nullable String sequenceName, String problem) {
        this(sequenceName, problem, null);
    }

    public SequenceException(@Nullable String sequenceName, String problem, @Nullable Throwable cause) {
        super(escape(sequenceName == null ? problem : "Sequence '" + sequenceName + "': " + problem), cause);
        this.sequenceName = sequenceName;
    }

    /** The sequence concerned, or null if the failure is not about one sequence. */
    public @Nullable String getSequenceName() {
        return sequenceName;
    }

    /** Whether a store has answered no, as opposed to not answering. Trying again or elsewhere cannot mend a refusal. */
    public static boolean isRefusal(Throwable failure) {
        return failure instanceof SequenceException && !(failure instanceof SequenceUnavailableException);
    }

    private static String escape(String message) {
        StringBuilder safe = new StringBuilder(message.length());
        for (int i = 0; i < message.length(); i++) {
            char c = message.charAt(i);
            if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }
}
