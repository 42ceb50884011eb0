/** Patterns: printing and parsing. The enums are settings; the rest is internal. */
@NullMarked
package dev.numerator.serial;

import org.jspecify.annotations.NullMarked;
