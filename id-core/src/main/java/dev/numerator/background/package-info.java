/** Internal: the threads that talk to the store, and how callers wait for them. */
@NullMarked
package dev.numerator.background;

import org.jspecify.annotations.NullMarked;
