package dev.numerator;

import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;

/**
 * What a serial says. "INV-acme-2027-00042" has the value 42, the variable tenant=acme and the period 2027.
 *
 * @param value the counter's value, unscrambled
 * @param variables the pattern's variables by name
 * @param period the counter's period; empty if the sequence never resets
 * @param text the serial as the sequence prints it, which may differ from what a person typed
 * @param snowflake the instant, worker and sequence; empty unless the sequence is a snowflake
 */
public record Serial(
        long value,
        Map<String, String> variables,
        Optional<Period> period,
        String text,
        Optional<SnowflakeId> snowflake) {

    /**
     * A stretch of the local calendar that has a counter of its own.
     *
     * @param label its key in the table, such as "2027-01-02", "2027-W01" or "2027-Q1"
     * @param start its first moment
     * @param end the first moment of the next period
     */
    public record Period(String label, LocalDateTime start, LocalDateTime end) {}
}
