package dev.numerator.serial;

import org.jspecify.annotations.Nullable;

/**
 * Prints the values of one counter, with the date and variables already filled in. Thread-safe.
 *
 * <p>Neighbouring values share all but their last two digits. The printer keeps that shared head and takes the two digits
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
    private final char[] pairs;
    private final String before;
    private final String after;

    /** What follows {@code {check}}; null if there is no check. */
    private final @Nullable String afterCheck;

    private final boolean endsWithNumber;
    private final byte @Nullable [] tweak;
    private Block block = NO_BLOCK;

    Printer(SerialFormat format, String before, String after, @Nullable String afterCheck, byte @Nullable [] tweak) {
        this.format = format;
        this.pairs = format.notation().alphabet().pairs;
        this.before = before;
        this.after = after;
        this.afterCheck = afterCheck;
        this.endsWithNumber = after.isEmpty() && afterCheck == null;
        this.tweak = tweak;
    }

    /** The serial of a value from 0 to {@link SerialFormat#max}. */
    public String print(long value) {
        Block known = block;
        long offset = value - known.first;
        if (offset < 0 || offset >= pairs.length) {
            return printAfresh(value);
        }
        char pair = pairs[(int) offset];
        char high = (char) (pair >> 8);
        char low = (char) (pair & 0xFF);
        return endsWithNumber ? known.head + high + low : withTail(known, high, low);
    }

    private String withTail(Block known, char high, char low) {
        if (afterCheck == null) {
            return known.head + high + low + after;
        }
        CheckDigit check = format.notation().check();
        Alphabet alphabet = format.notation().alphabet();
        int state = check.feed(check.feed(known.checkState, high, alphabet), low, alphabet);
        String checkText = format.checkText(check.feed(state, after, alphabet));
        return after.isEmpty() && afterCheck.isEmpty() && checkText.length() == 1
                ? known.head + high + low + checkText.charAt(0)
                : known.head + high + low + after + checkText + afterCheck;
    }

    private String printAfresh(long value) {
        String digits = format.digits(value, tweak);
        String number = before.concat(digits);
        // Where nothing pads them, the lowest values of the first block have one digit.
        if (tweak == null && (digits.length() > 2 || format.width() == 2)) {
            String head = number.substring(0, number.length() - 2);
            block = new Block(value - value % pairs.length, head, checkState(head));
        }
        String text = number.concat(after);
        return afterCheck == null ? text : text + format.checkText(checkState(text)) + afterCheck;
    }

    private int checkState(String text) {
        Notation notation = format.notation();
        return afterCheck == null ? 0 : notation.check().feed(0, text, notation.alphabet());
    }
}
