package dev.numerator.sample.link;

import dev.numerator.sample.messaging.Publisher;
import java.util.Collections;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Changes that have committed and that the broker has not yet confirmed. A row goes only after its confirm, so a crash
 * or an outage can repeat a change but cannot lose it.
 */
@Component
@Profile("full")
class Outbox {

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private final JsonMapper json;
    private final Publisher publisher;
    private final int batchSize;

    Outbox(
            JdbcTemplate jdbc,
            PlatformTransactionManager transactions,
            JsonMapper json,
            Publisher publisher,
            LinkSettings settings) {
        this.jdbc = jdbc;
        this.json = json;
        this.publisher = publisher;
        this.batchSize = settings.batchSize();
        this.transaction = new TransactionTemplate(transactions);
        // Under REPEATABLE READ, MySQL would lock the end of the table, and new links would wait for the broker.
        transaction.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
        Schema.create(jdbc, "link_outbox", "id BIGINT AUTO_INCREMENT PRIMARY KEY, link VARCHAR(8000) NOT NULL");
    }

    /** Joins the caller's transaction. */
    void add(Link link) {
        jdbc.update("INSERT INTO link_outbox (link) VALUES (?)", json.writeValueAsString(link));
    }

    /** Sends the oldest changes that no other node is sending, as one message. Returns whether more may be waiting. */
    boolean sendBatch() {
        return Boolean.TRUE.equals(transaction.execute(status -> {
            List<Entry> entries = jdbc.query(
                    "SELECT id, link FROM link_outbox ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED",
                    (row, number) -> new Entry(row.getLong("id"), json.readValue(row.getString("link"), Link.class)),
                    batchSize);
            if (entries.isEmpty()) {
                return false;
            }
            publisher.publish(
                    LinkConfiguration.EXCHANGE,
                    "",
                    new Changes(entries.stream().map(Entry::link).toList()));
            jdbc.update(
                    "DELETE FROM link_outbox WHERE id IN ("
                            + String.join(", ", Collections.nCopies(entries.size(), "?")) + ")",
                    entries.stream().map(Entry::id).toArray());
            return entries.size() == batchSize;
        }));
    }

    private record Entry(long id, Link link) {}
}
