package dev.numerator.sample.sale;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under shop.sale. A bare number counts seconds.
 *
 * @param paymentWindow how long an order may stay unpaid
 * @param keepKeys how long a sale's keys outlive its end
 * @param claimAfter how long a purchase may stay with one relay before another takes it
 */
@ConfigurationProperties("shop.sale")
public record SaleSettings(
        @DurationUnit(ChronoUnit.SECONDS) Duration paymentWindow,
        @DurationUnit(ChronoUnit.SECONDS) Duration keepKeys,
        @DurationUnit(ChronoUnit.SECONDS) Duration claimAfter) {

    public SaleSettings {
        check("payment-window", paymentWindow);
        check("keep-keys", keepKeys);
        check("claim-after", claimAfter);
    }

    private static void check(String name, Duration value) {
        if (value.toSeconds() < 1 || value.compareTo(Duration.ofDays(14)) > 0) {
            throw new IllegalArgumentException("shop.sale." + name + " is " + value + ". Give 1s to 14d.");
        }
    }
}
