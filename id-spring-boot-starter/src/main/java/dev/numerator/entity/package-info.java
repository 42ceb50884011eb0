/** Numbered entities: {@link dev.numerator.entity.GeneratedSerial} and the code that fills it. */
@NullMarked
package dev.numerator.entity;

import org.jspecify.annotations.NullMarked;
