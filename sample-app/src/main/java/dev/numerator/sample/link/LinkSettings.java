package dev.numerator.sample.link;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * The settings under {@code shop.links}.
 *
 * @param domains the short domains; the first is the default
 * @param quota how many links an account may ever create
 * @param batchSize the most changes in one message
 * @param relayInterval the relay's pause once the outbox is empty
 */
@ConfigurationProperties("shop.links")
record LinkSettings(
        @DefaultValue List<String> domains,
        @DefaultValue("1000") int quota,
        @DefaultValue("200") int batchSize,
        @DefaultValue("100ms") Duration relayInterval,
        @DefaultValue Database byCode,
        @DefaultValue Database byOwner) {

    LinkSettings {
        domains = domains.stream()
                .map(domain -> domain.strip().toLowerCase(Locale.ROOT))
                .toList();
        Assert.isTrue(
                !domains.isEmpty() && domains.stream().allMatch(domain -> domain.matches("[a-z0-9.-]{1,253}")),
                "shop.links.domains must list host names, without scheme or port, but is " + domains);
        Assert.isTrue(quota >= 0, "shop.links.quota must not be negative, but is " + quota);
        Assert.isTrue(
                batchSize >= 1 && batchSize <= 1000, "shop.links.batch-size must be 1 to 1000, but is " + batchSize);
        Assert.isTrue(
                relayInterval.toMillis() > 0, "shop.links.relay-interval must be 1ms or more, but is " + relayInterval);
    }

    /** What is left out follows {@code spring.datasource}. */
    record Database(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password) {}
}
