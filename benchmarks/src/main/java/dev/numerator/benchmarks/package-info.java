/** JMH benchmarks of the starter beside its peers. {@link dev.numerator.benchmarks.Row#ALL} lists the comparisons. */
@NullMarked
package dev.numerator.benchmarks;

import org.jspecify.annotations.NullMarked;
