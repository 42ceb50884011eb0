/** Confirmed publishing, and a place for messages that keep failing. */
@NullMarked
package dev.numerator.sample.messaging;

import org.jspecify.annotations.NullMarked;
