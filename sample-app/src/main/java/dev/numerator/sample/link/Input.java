package dev.numerator.sample.link;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Checks what users type. A URL is only parsed: it is never resolved or fetched. */
final class Input {

    private static final int LONGEST_URL = 2048;
    private static final int LONGEST_TITLE = 200;
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");
    private static final Pattern KEY = Pattern.compile("[!-~]{1,64}");

    private Input() {}

    static Link.Content content(LinkRequest request, Instant now) {
        String url = url(Objects.requireNonNullElse(request.url(), "").strip());
        Instant expiry = request.expiresAt();
        require(
                expiry == null || (expiry.isAfter(now) && !expiry.isAfter(LATEST_EXPIRY)),
                "expiresAt: must be in the future, and before the year 10000");
        return new Link.Content(
                Objects.requireNonNullElse(request.groupId(), Groups.DEFAULT),
                url,
                digest(url),
                text("title", request.title(), LONGEST_TITLE),
                expiry == null ? null : expiry.truncatedTo(ChronoUnit.MILLIS));
    }

    /** Returns printable ASCII alone, so the result is safe in a Location header. */
    private static String url(String typed) {
        try {
            URI uri = new URI(text("url", typed, LONGEST_URL));
            require(
                    "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()),
                    "url: must begin with http:// or https://");
            require(uri.getHost() != null, "url: must name a host, in ASCII (an international name in its xn-- form)");
            require(uri.getRawUserInfo() == null, "url: must not hold a user name or password");
            return text("url", uri.toASCIIString(), LONGEST_URL);
        } catch (URISyntaxException e) {
            throw refusal("url: " + e.getReason() + " at index " + e.getIndex());
        }
    }

    static String domain(@Nullable String typed, List<String> domains) {
        String domain = typed == null ? domains.get(0) : typed.strip().toLowerCase(Locale.ROOT);
        require(domains.contains(domain), "domain: must be one of " + domains);
        return domain;
    }

    static @Nullable String key(@Nullable String key) {
        require(key == null || KEY.matcher(key).matches(), "idempotencyKey: must be 1 to 64 visible ASCII characters");
        return key;
    }

    static String text(String field, @Nullable String typed, int longest) {
        String text = Objects.requireNonNullElse(typed, "");
        require(text.length() <= longest, field + ": must have at most " + longest + " characters");
        require(
                text.codePoints()
                        .noneMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE),
                field + ": must not hold control characters or broken Unicode");
        return text;
    }

    static String digest(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw refusal(otherwise);
        }
    }

    private static ResponseStatusException refusal(String detail) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, detail);
    }
}
