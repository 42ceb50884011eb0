/** The interfaces that a store implements. */
@NullMarked
package dev.numerator.store;

import org.jspecify.annotations.NullMarked;
