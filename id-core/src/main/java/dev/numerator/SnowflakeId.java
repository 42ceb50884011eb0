package dev.numerator;

import java.time.Instant;

/**
 * The parts of a snowflake id.
 *
 * @param instant its timestamp, to the millisecond
 * @param worker the number that its node had leased
 * @param sequence its place within that millisecond, which starts at a random value
 */
public record SnowflakeId(Instant instant, int worker, int sequence) {}
