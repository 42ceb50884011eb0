/** What users call: {@link dev.numerator.SequenceGenerator}, its handles, definitions and errors. */
@NullMarked
package dev.numerator;

import org.jspecify.annotations.NullMarked;
