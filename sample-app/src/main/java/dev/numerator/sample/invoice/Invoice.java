package dev.numerator.sample.invoice;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "invoices")
class Invoice {

    @Id
    @GeneratedSerial("invoice-id")
    private Long id;

    /** The pattern's {shop} is read from the property of that name. */
    @GeneratedSerial("invoice")
    @Column(nullable = false, unique = true, updatable = false)
    private String number;

    @Column(nullable = false, updatable = false)
    private String shop;

    @Column(nullable = false, unique = true, updatable = false)
    private long orderId;

    protected Invoice() {}

    static Invoice of(String shop, long orderId) {
        Invoice invoice = new Invoice();
        invoice.shop = shop;
        invoice.orderId = orderId;
        return invoice;
    }

    String getNumber() {
        return number;
    }

    String getShop() {
        return shop;
    }

    long getOrderId() {
        return orderId;
    }
}
