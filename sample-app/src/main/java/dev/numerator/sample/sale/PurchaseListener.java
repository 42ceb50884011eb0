package dev.numerator.sample.sale;

import dev.numerator.sample.messaging.Publisher;
import java.util.ArrayList;
import java.util.List;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.transaction.CannotCreateTransactionException;

/**
 * Turns purchases into orders. A message is acknowledged only after the broker has confirmed each OrderCreated, so a
 * crash between commit and publish brings it back, and the publish is repeated.
 */
@Component
@Profile("full")
class PurchaseListener {

    private final SaleOrders orders;
    private final Publisher publisher;
    private final String createdKey;

    PurchaseListener(SaleOrders orders, Publisher publisher, SaleSettings settings) {
        this.orders = orders;
        this.publisher = publisher;
        this.createdKey = OrderCreated.routingKey(settings.paymentWindow());
    }

    /** A purchase that fails does not hold up the others in its message. */
    @RabbitListener(id = SaleConfiguration.PURCHASES, queues = SaleConfiguration.PURCHASES)
    void receive(Purchase.Batch batch) {
        List<OrderCreated> created = new ArrayList<>();
        RuntimeException failure = null;
        for (Purchase purchase : batch.purchases()) {
            try {
                orders.create(purchase);
                created.add(new OrderCreated(purchase.number()));
            } catch (CannotCreateTransactionException databaseDown) {
                failure = databaseDown;
                break;
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        publisher.publishAll(OrderCreated.EXCHANGE, createdKey, created);
        if (failure != null) {
            throw failure;
        }
    }
}
