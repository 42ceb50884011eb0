/** Invoices, numbered without a gap for each shop and year. */
@NullMarked
package dev.numerator.sample.invoice;

import org.jspecify.annotations.NullMarked;
