package dev.numerator.sample.order;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
class Order {

    static final int LONGEST_ITEM = 200;

    @Id
    @GeneratedSerial("order-id")
    private Long id;

    @GeneratedSerial("order")
    @Column(nullable = false, unique = true, updatable = false)
    private String number;

    @Column(nullable = false, length = LONGEST_ITEM)
    private String item;

    protected Order() {}

    static Order of(String item) {
        Order order = new Order();
        order.item = item;
        return order;
    }

    Long getId() {
        return id;
    }

    String getNumber() {
        return number;
    }

    String getItem() {
        return item;
    }
}
