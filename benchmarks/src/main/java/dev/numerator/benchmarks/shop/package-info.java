/** Load drivers for the sample shop. They need Redis and RabbitMQ, and run on target/classpath-shop. */
@NullMarked
package dev.numerator.benchmarks.shop;

import org.jspecify.annotations.NullMarked;
