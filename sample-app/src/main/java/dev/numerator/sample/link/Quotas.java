package dev.numerator.sample.link;

import java.util.Objects;
import org.springframework.context.annotation.Profile;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** How many links each account has created. */
@Component
@Profile("full")
class Quotas {

    private final JdbcTemplate jdbc;
    private final int limit;

    Quotas(JdbcTemplate jdbc, LinkSettings settings) {
        this.jdbc = jdbc;
        this.limit = settings.quota();
        Schema.create(jdbc, "link_quotas", "account VARCHAR(64) EXACT PRIMARY KEY, used INT NOT NULL");
    }

    /** Joins the caller's transaction. False if the quota is used up or was never opened. */
    boolean take(String account) {
        return jdbc.update("UPDATE link_quotas SET used = used + 1 WHERE account = ? AND used < ?", account, limit)
                == 1;
    }

    /** Call it outside a transaction: inserting after a missed update deadlocks on MySQL. */
    void open(String account) {
        try {
            jdbc.update("INSERT INTO link_quotas (account, used) VALUES (?, 0)", account);
        } catch (DuplicateKeyException ignored) {
            // It is open already.
        }
    }

    /** Holds the account's other writers off until the caller's transaction ends. */
    void lock(String account) {
        jdbc.queryForList("SELECT used FROM link_quotas WHERE account = ? FOR UPDATE", account);
    }

    Quota of(String account) {
        Integer used = jdbc.queryForObject(
                "SELECT COALESCE(MAX(used), 0) FROM link_quotas WHERE account = ?", Integer.class, account);
        return new Quota(limit, Objects.requireNonNull(used));
    }

    record Quota(int limit, int used) {}
}
