package dev.numerator.sample.sale;

import java.time.Instant;

/** What anyone may know of a sale. It never changes. */
record Terms(
        long itemId, String item, long priceCents, int stock, int limitPerBuyer, Instant startsAt, Instant endsAt) {}
