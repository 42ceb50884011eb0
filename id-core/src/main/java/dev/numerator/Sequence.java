package dev.numerator;

import java.time.LocalDate;
import java.util.List;

/** An immutable, thread-safe handle on one sequence. Every failure is a {@link SequenceException}. */
public interface Sequence {

    /** The most values that one call returns. */
    int MAX_BATCH = 1_000_000;

    /** The next number. Refused if the sequence resets or has variables, because its bare numbers repeat. */
    long nextLong();

    /** The next 1 to {@value #MAX_BATCH} numbers, all or none. They rise, and need not be consecutive. */
    long[] nextLongs(int count);

    /** The next serial, through the declared pattern. */
    String next();

    /** The next 1 to {@value #MAX_BATCH} serials, all or none, in rising order. */
    List<String> nextBatch(int count);

    /**
     * A view with one of the pattern's variables set. Each value has its own counter: {@code with("tenant",
     * "acme").next()} is "INV-acme-2027-00001".
     */
    Sequence with(String variable, String value);

    /** A view that numbers a document in the period of its own date, and prints that date. */
    Sequence on(LocalDate date);

    /**
     * The inverse of {@link #next()}. It checks the form of the text, not whether it was issued.
     *
     * @throws InvalidSerialException if this sequence could not print the text
     */
    Serial parse(String text);

    /** The instant, worker and sequence of an id. Refused unless the sequence is a snowflake. */
    SnowflakeId decode(long id);

    /**
     * Raises this view's counter to {@code value}; never lowers it. From then on this node issues only above the value.
     * Other nodes first finish the ranges that they hold.
     */
    void advanceTo(long value);
}
