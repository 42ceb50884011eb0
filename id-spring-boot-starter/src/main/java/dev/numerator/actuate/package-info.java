/** Meters, the health indicator and the actuator endpoint. Each needs its library on the class path. */
@NullMarked
package dev.numerator.actuate;

import org.jspecify.annotations.NullMarked;
