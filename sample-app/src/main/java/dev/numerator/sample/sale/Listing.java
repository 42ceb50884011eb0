package dev.numerator.sample.sale;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A request to list a sale. The item and the start identify it. */
record Listing(
        @NotNull Long itemId,
        @NotNull @Min(0) @Max(1_000_000_000) Long priceCents,
        @NotNull @Min(1) @Max(MOST_UNITS) Integer stock,
        @NotNull @Min(1) @Max(1_000) Integer limitPerBuyer,
        @NotNull Instant startsAt,
        @NotNull Instant endsAt) {

    static final int MOST_UNITS = 100_000_000;

    Terms terms(String item) {
        return new Terms(
                itemId,
                item,
                priceCents,
                stock,
                limitPerBuyer,
                startsAt.truncatedTo(ChronoUnit.MILLIS),
                endsAt.truncatedTo(ChronoUnit.MILLIS));
    }
}
