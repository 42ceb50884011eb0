package dev.numerator.sample.sale;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An order from a sale. After its creation only the repository's conditional updates change it. */
@Entity
@Table(
        name = "sale_orders",
        uniqueConstraints = @UniqueConstraint(columnNames = {"saleId", "buyer"}),
        indexes = @Index(columnList = "buyer"))
class SaleOrder {

    static final int LONGEST_ADDRESS = 300;

    enum Status {
        /** Accepted, and not in the database yet. */
        PREPARING,
        PAYABLE,
        PAID,
        CLOSED
    }

    @Id
    @Column(length = 36)
    private String number;

    private long saleId;

    @Column(nullable = false, length = 64)
    private String buyer;

    private int quantity;
    private long totalCents;

    @Enumerated(EnumType.STRING)
    @Column(nullable = false)
    private Status status;

    @Column(length = LONGEST_ADDRESS)
    private @Nullable String address;

    @Column(nullable = false)
    private Instant payBy;

    protected SaleOrder() {}

    static SaleOrder of(Purchase purchase, long priceCents, Instant payBy) {
        SaleOrder order = new SaleOrder();
        order.number = purchase.number();
        order.saleId = purchase.saleId();
        order.buyer = purchase.buyer();
        order.quantity = purchase.quantity();
        order.totalCents = priceCents * purchase.quantity();
        order.status = Status.PAYABLE;
        order.payBy = payBy;
        return order;
    }

    Purchase purchase() {
        return new Purchase(number, saleId, buyer, quantity);
    }

    View view() {
        return new View(number, saleId, quantity, status, totalCents, address, payBy);
    }

    record View(
            String number,
            long saleId,
            int quantity,
            Status status,
            @Nullable Long totalCents,
            @Nullable String address,
            @Nullable Instant payBy) {

        static View preparing(String number, long saleId, int quantity) {
            return new View(number, saleId, quantity, Status.PREPARING, null, null, null);
        }
    }
}
