/** Orders, with a numeric id and a daily order number. */
@NullMarked
package dev.numerator.sample.order;

import org.jspecify.annotations.NullMarked;
