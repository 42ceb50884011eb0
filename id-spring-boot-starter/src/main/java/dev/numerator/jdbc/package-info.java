/** The table in a relational database, reached through connections and transactions that are Numerator's own. */
@NullMarked
package dev.numerator.jdbc;

import org.jspecify.annotations.NullMarked;
