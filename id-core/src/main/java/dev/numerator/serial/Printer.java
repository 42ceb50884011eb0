package dev.numerator.serial;

import org.jspecify.annotations.Nullable;

/**
 * Prints the values of one counter, with the date and variables already filled in. Thread-safe.
 *
 * <p>Neighbouring values share all but their last digits. The printer keeps that shared head and takes the last digits
 * from a table, so a serial is one concatenation.
 */
public final class Printer {

    /**
     * The values from {@code first} that share a head. Immutable, so it may be published by a plain write.
     *
     * @param checkState the check digit's state after the head
     */
    private record Block(long first, String head, int checkState) {}

    private static final Block NO_BLOCK = new Block(Long.MIN_VALUE / 2, "", 0);

    private final SerialFormat format;
    private final String[] endings;
    private final String before;
    private final String after;

    /** What follows {@code {check}}; null if there is no check. */
    private final @Nullable String afterCheck;

    private final byte @Nullable [] tweak;
    private Block block = NO_BLOCK;

    Printer(SerialFormat format, String before, String after, @Nullable String afterCheck, byte @Nullable [] tweak) {
        this.format = format;
        this.endings = format.notation().alphabet().endings();
        this.before = before;
        this.after = after;
        this.afterCheck = afterCheck;
        this.tweak = tweak;
    }

    /** The serial of a value from 0 to {@link SerialFormat#max}. */
    public String print(long value) {
        Block known = block;
        long offset = value - known.first;
        if (offset < 0 || offset >= endings.length) {
            return printAfresh(value);
        }
        return finish(known.head, known.checkState, endings[(int) offset]);
    }

    private String printAfresh(long value) {
        String digits = format.digits(value, tweak);
        int shared = digits.length() - endings[0].length();
        if (tweak != null || shared < 0) {
            return finish(before, checkState(0, before), digits);
        }
        String head = before.concat(digits.substring(0, shared));
        Block fresh = new Block(value - value % endings.length, head, checkState(0, head));
        // Below the padding the texts of a block differ in length.
        if (shared > 0 || format.width() >= digits.length()) {
            block = fresh;
        }
        return finish(head, fresh.checkState, digits.substring(shared));
    }

    private String finish(String head, int checkState, String ending) {
        if (afterCheck == null) {
            return after.isEmpty() ? head + ending : head + ending + after;
        }
        return head + ending + after + format.checkText(checkState(checkState(checkState, ending), after)) + afterCheck;
    }

    private int checkState(int state, String text) {
        Notation notation = format.notation();
        return afterCheck == null ? 0 : notation.check().feed(state, text, notation.alphabet());
    }
}
