/** Thousands of counters on a distant database. {@link dev.numerator.benchmarks.counters.ManyCounters} runs the cases. */
@NullMarked
package dev.numerator.benchmarks.counters;

import org.jspecify.annotations.NullMarked;
