package dev.numerator.sample.closing;

import dev.numerator.sample.sale.OrderCreated;
import dev.numerator.sample.sale.SaleOrders;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Receives each order when its payment window has passed. A failure is retried, and then parked. */
@Component
@Profile("full")
class ClosingListener {

    private final SaleOrders orders;

    ClosingListener(SaleOrders orders) {
        this.orders = orders;
    }

    @RabbitListener(id = ClosingConfiguration.QUEUE, queues = ClosingConfiguration.QUEUE)
    void receive(OrderCreated due) {
        orders.closeIfUnpaid(due.number());
    }
}
