package dev.numerator.sample.link;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/** An account's folders for links. Every account has the default one, which needs no row. */
@Component
@Profile("full")
class Groups {

    static final long DEFAULT = 0;

    private static final int LONGEST_NAME = 64;
    private static final int MOST_GROUPS = 100;

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final Quotas quotas;
    private final Sequence ids;

    Groups(JdbcTemplate jdbc, PlatformTransactionManager transactions, Quotas quotas, SequenceGenerator generator) {
        this.jdbc = jdbc;
        this.transaction = new TransactionTemplate(transactions);
        this.quotas = quotas;
        this.ids = generator.sequence("link-group");
        Schema.create(
                jdbc,
                "link_groups",
                "account VARCHAR(64) EXACT NOT NULL, id BIGINT NOT NULL, name VARCHAR(64) NOT NULL, PRIMARY KEY (account, id)");
    }

    Group create(String account, @Nullable String typedName) {
        String name = Input.text("name", typedName, LONGEST_NAME).strip();
        Input.require(!name.isEmpty(), "name: must not be blank");
        Group group = new Group(ids.nextLong(), name);
        quotas.open(account);
        transaction.executeWithoutResult(status -> {
            quotas.lock(account);
            if (of(account).size() >= MOST_GROUPS) {
                throw new ResponseStatusException(
                        HttpStatus.CONFLICT, "An account has at most " + MOST_GROUPS + " groups.");
            }
            jdbc.update("INSERT INTO link_groups (account, id, name) VALUES (?, ?, ?)", account, group.id(), name);
        });
        return group;
    }

    List<Group> of(String account) {
        List<Group> groups = new ArrayList<>(List.of(new Group(DEFAULT, "Default")));
        groups.addAll(jdbc.query(
                "SELECT id, name FROM link_groups WHERE account = ? ORDER BY id",
                (row, number) -> new Group(row.getLong("id"), row.getString("name")),
                account));
        return groups;
    }

    void requireOwn(String account, long id) {
        if (id != DEFAULT
                && jdbc.queryForList("SELECT id FROM link_groups WHERE account = ? AND id = ?", account, id)
                        .isEmpty()) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "You have no such group.");
        }
    }

    record Group(long id, String name) {}
}
