package dev.numerator.sample.link;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/**
 * Who owns each code, its latest version, and the request that made it. Edits ask here because the two sides may lag.
 * Writes join the caller's transaction.
 */
@Component
@Profile("full")
class Ledger {

    private final JdbcTemplate jdbc;

    Ledger(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        Schema.create(jdbc, "link_ledger", """
                code VARCHAR(16) EXACT PRIMARY KEY, account VARCHAR(64) EXACT NOT NULL,
                short_domain VARCHAR(253) NOT NULL, created_at BIGINT NOT NULL, version BIGINT NOT NULL,
                deleted BOOLEAN NOT NULL, request_key VARCHAR(64) EXACT, request_digest VARCHAR(64) NOT NULL,
                UNIQUE (account, request_key)""");
    }

    /** Throws {@link DuplicateKeyException} if the account has used the key. */
    void add(Link link, @Nullable String key) {
        jdbc.update(
                "INSERT INTO link_ledger (code, account, short_domain, created_at, version, deleted, request_key, request_digest)"
                        + " VALUES (?, ?, ?, ?, ?, FALSE, ?, ?)",
                link.code(),
                link.account(),
                link.domain(),
                link.createdAt().toEpochMilli(),
                link.version(),
                key,
                requestDigest(link));
    }

    /** The answer that the first request with this key got. */
    Optional<Link> firstAnswer(Link repeat, @Nullable String key) {
        return jdbc
                .query(
                        "SELECT code, created_at, request_digest FROM link_ledger WHERE account = ? AND request_key = ?",
                        (row, number) -> {
                            if (!row.getString("request_digest").equals(requestDigest(repeat))) {
                                throw new ResponseStatusException(
                                        HttpStatus.CONFLICT, "idempotencyKey: was used for a different link");
                            }
                            return new Link(
                                    row.getString("code"),
                                    repeat.account(),
                                    repeat.domain(),
                                    Instant.ofEpochMilli(row.getLong("created_at")),
                                    repeat.version(),
                                    false,
                                    repeat.content());
                        },
                        repeat.account(),
                        key)
                .stream()
                .findFirst();
    }

    /** Gives the state its version. Empty unless the link is the account's and has not been deleted. */
    Optional<Link> revise(String account, String code, boolean deleted, Link.Content content) {
        if (!Link.isCode(code)
                || jdbc.update(
                                "UPDATE link_ledger SET version = version + 1, deleted = ? WHERE code = ? AND account = ? AND deleted = FALSE",
                                deleted,
                                code,
                                account)
                        == 0) {
            return Optional.empty();
        }
        return Optional.ofNullable(jdbc.queryForObject(
                "SELECT short_domain, created_at, version FROM link_ledger WHERE code = ?",
                (row, number) -> new Link(
                        code,
                        account,
                        row.getString("short_domain"),
                        Instant.ofEpochMilli(row.getLong("created_at")),
                        row.getLong("version"),
                        deleted,
                        content),
                code));
    }

    private static String requestDigest(Link link) {
        Link.Content content = link.content();
        return Input.digest(String.join(
                "\n",
                link.domain(),
                Long.toString(content.groupId()),
                content.url(),
                content.title(),
                String.valueOf(content.expiresAt())));
    }
}
