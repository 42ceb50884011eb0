package dev.numerator.sample.sale;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;

/** A sale in the database. Whoever changes it, or creates or closes one of its orders, locks this row first. */
@Entity
@Table(
        name = "sales",
        uniqueConstraints = @UniqueConstraint(columnNames = {"itemId", "startsAt"}),
        indexes = @Index(columnList = "state"))
class Sale {

    private static final SecureRandom RANDOM = new SecureRandom();

    enum State {
        /** Its stock is set aside. Nothing can have been sold. */
        LISTED,
        /** Redis has it, and it is never loaded again. */
        LOADED,
        /** It is over, and what was left is back with the item. */
        SETTLED
    }

    @Id
    @GeneratedSerial("sale-id")
    private Long id;

    private long itemId;

    @Column(nullable = false, length = Item.LONGEST_NAME)
    private String item;

    private long priceCents;
    private int stock;
    private int limitPerBuyer;

    @Column(nullable = false)
    private Instant startsAt;

    @Column(nullable = false)
    private Instant endsAt;

    @Column(nullable = false, length = 32)
    private String code;

    @Enumerated(EnumType.STRING)
    @Column(nullable = false)
    private State state;

    /** Units in orders that are not closed. */
    private int sold;

    protected Sale() {}

    static Sale of(Terms terms) {
        byte[] secret = new byte[16];
        RANDOM.nextBytes(secret);
        Sale sale = new Sale();
        sale.itemId = terms.itemId();
        sale.item = terms.item();
        sale.priceCents = terms.priceCents();
        sale.stock = terms.stock();
        sale.limitPerBuyer = terms.limitPerBuyer();
        sale.startsAt = terms.startsAt();
        sale.endsAt = terms.endsAt();
        sale.code = HexFormat.of().formatHex(secret);
        sale.state = State.LISTED;
        return sale;
    }

    long id() {
        return id;
    }

    String code() {
        return code;
    }

    Terms terms() {
        return new Terms(itemId, item, priceCents, stock, limitPerBuyer, startsAt, endsAt);
    }

    State state() {
        return state;
    }

    void moveTo(State next) {
        state = next;
    }

    int unsold() {
        return stock - sold;
    }

    void addSold(int units) {
        sold += units;
    }
}
