package dev.numerator;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * A snowflake sequence on this node.
 *
 * @param worker the leased number; empty before the first id
 * @param leaseLeft how long the node can go on without the store
 * @param layoutLeft how long until the layout's last timestamp
 */
public record WorkerStatus(OptionalInt worker, Duration leaseLeft, Duration layoutLeft) {}
