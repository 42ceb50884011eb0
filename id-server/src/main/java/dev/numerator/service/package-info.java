/** The stand-alone id service. */
@NullMarked
package dev.numerator.service;

import org.jspecify.annotations.NullMarked;
