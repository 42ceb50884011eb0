/** The beans and the {@code numerator.*} properties. */
@NullMarked
package dev.numerator.autoconfigure;

import org.jspecify.annotations.NullMarked;
