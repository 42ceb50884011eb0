/** A small shop that uses the starter as any application would. */
@NullMarked
package dev.numerator.sample;

import org.jspecify.annotations.NullMarked;
