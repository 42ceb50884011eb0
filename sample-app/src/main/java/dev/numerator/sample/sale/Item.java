package dev.numerator.sample.sale;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** Goods in the warehouse. Its stock is what no sale holds. */
@Entity
@Table(name = "items")
class Item {

    static final int LONGEST_NAME = 100;

    @Id
    @GeneratedSerial("item-id")
    private Long id;

    @Column(nullable = false, length = LONGEST_NAME)
    private String name;

    private int stock;

    protected Item() {}

    static Item of(String name, int stock) {
        Item item = new Item();
        item.name = name;
        item.stock = stock;
        return item;
    }

    View view() {
        return new View(id, name, stock);
    }

    record View(long id, String name, int stock) {}
}
