/** The starter beside its peers, for each {@code Kind} through each {@code Door}, and drivers for other measurements. */
@NullMarked
package dev.numerator.benchmarks;

import org.jspecify.annotations.NullMarked;
