/** A flash sale: Redis decides each purchase, and the order follows through RabbitMQ. See docs/flash-sale.md. */
@NullMarked
package dev.numerator.sample.sale;

import org.jspecify.annotations.NullMarked;
