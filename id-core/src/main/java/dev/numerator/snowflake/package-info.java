/** Internal: time-ordered ids from a leased worker number. */
@NullMarked
package dev.numerator.snowflake;

import org.jspecify.annotations.NullMarked;
