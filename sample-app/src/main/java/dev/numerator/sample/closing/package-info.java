/** Closes the flash sale's unpaid orders when their time is up. See docs/order-closing.md. */
@NullMarked
package dev.numerator.sample.closing;

import org.jspecify.annotations.NullMarked;
