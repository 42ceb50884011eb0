package dev.numerator.sample.link;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What an owner asks for. Only the URL is required. An edit ignores the domain and the key. */
public record LinkRequest(
        @Nullable String url,
        @Nullable String title,
        @Nullable Instant expiresAt,
        @Nullable Long groupId,
        @Nullable String domain,
        @Nullable String idempotencyKey) {}
