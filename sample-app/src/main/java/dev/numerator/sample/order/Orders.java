package dev.numerator.sample.order;

import org.springframework.stereotype.Service;

/** What other features may ask about orders. */
@Service
public class Orders {

    private final OrderRepository orders;

    Orders(OrderRepository orders) {
        this.orders = orders;
    }

    public boolean exists(long id) {
        return orders.existsById(id);
    }
}
