/** The store of an application that draws from id servers, and the wire form that both sides share. */
@NullMarked
package dev.numerator.client;

import org.jspecify.annotations.NullMarked;
