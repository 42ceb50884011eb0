/** The rules of the counter table, over any store that can lock and write a row. */
@NullMarked
package dev.numerator.table;

import org.jspecify.annotations.NullMarked;
