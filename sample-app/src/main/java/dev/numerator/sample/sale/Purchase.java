package dev.numerator.sample.sale;

import java.util.List;

/** An accepted purchase, on its way to become the order of the same number. */
record Purchase(String number, long saleId, String buyer, int quantity) {

    /** One message carries several, because the broker's cost is mostly per message. */
    record Batch(List<Purchase> purchases) {}
}
