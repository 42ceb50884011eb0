/** The id server: its routes on Spring MVC, and who may call them. */
@NullMarked
package dev.numerator.server;

import org.jspecify.annotations.NullMarked;
