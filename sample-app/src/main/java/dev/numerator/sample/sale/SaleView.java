package dev.numerator.sample.sale;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A sale at the instant now, by Redis's clock. It has a code only while it is open. */
record SaleView(
        long id,
        @JsonUnwrapped Terms terms,
        Phase phase,
        int left,
        @Nullable String code,
        Instant now) {

    enum Phase {
        UPCOMING,
        OPEN,
        OVER,
        /** Redis has lost the sale, so it sells no more. */
        SUSPENDED
    }
}
