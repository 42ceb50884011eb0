/** Internal: counters that issue from ranges held in memory. */
@NullMarked
package dev.numerator.segment;

import org.jspecify.annotations.NullMarked;
