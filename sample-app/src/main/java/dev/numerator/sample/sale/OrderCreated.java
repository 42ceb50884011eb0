package dev.numerator.sample.sale;

import java.time.Duration;

/** Published at least once for each order, after its commit. */
public record OrderCreated(String number) {

    public static final String EXCHANGE = "orders";

    /** The key names the payment window, so that the message waits in the delay queue of that length alone. */
    public static String routingKey(Duration paymentWindow) {
        return "order.created." + paymentWindow.toMillis() + "ms";
    }
}
