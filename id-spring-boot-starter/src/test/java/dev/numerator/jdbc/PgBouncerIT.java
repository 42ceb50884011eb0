package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** In transaction mode, whatever a client leaves in its session is passed on to other clients. */
class PgBouncerIT {
    private static final int SERVER_CONNECTIONS = 4;

    private final ExtraServer bouncer = new ExtraServer("PGBOUNCER");

    @AutoClose
    private final TestDatabase database = new TestDatabase(Engine.POSTGRESQL);

    private final String url = bouncer.url().replaceFirst("[^/]*$", database.name());

    @ParameterizedTest
    @ValueSource(strings = {"", "?autosave=always&cleanupSavepoints=true"})
    void otherClientsFindTheirSessionsUnchanged(String options) throws Exception {
        database.jdbc()
                .execute("ALTER DATABASE " + database.name() + " SET default_transaction_isolation = 'serializable'");
        Node node = database.start(
                "spring.datasource.url=" + url + "?prepareThreshold=0",
                "spring.datasource.password=" + bouncer.password(),
                "numerator.datasource.url=" + url + options,
                "numerator.datasource.username=" + bouncer.user(),
                "numerator.datasource.password=" + bouncer.password(),
                "numerator.sequences.invoice.type=gapless");
        for (int i = 0; i < 10; i++) {
            assertThat(node.generator().nextLong("order" + i)).isOne();
        }
        TestRounds.assertWork(node.store());
        node.generator().sequence("invoice").advanceTo(5);
        Long invoice = node.bean(TransactionTemplate.class)
                .execute(status -> node.generator().nextLong("invoice"));
        String ours = node.store()
                .inTransaction(rows -> rows.jdbc().queryForObject("SHOW transaction_isolation", String.class));

        assertThat(invoice).isEqualTo(6);
        assertThat(ours).isEqualTo("read committed");
        assertThat(inEverySession("SHOW transaction_isolation")).containsOnly("serializable");
        // PgBouncer sets these itself for each client, and PostgreSQL sets the last for each transaction.
        assertThat(inEverySession("SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN"
                        + " ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'extra_float_digits',"
                        + " 'transaction_isolation')"))
                .isEmpty();
        assertThat(inEverySession("SELECT statement FROM pg_prepared_statements"))
                .isEmpty();
    }

    /** Open transactions hold all of the server's connections at once. */
    private List<String> inEverySession(String query) throws SQLException {
        List<Connection> clients = new ArrayList<>();
        List<String> results = new ArrayList<>();
        try {
            for (int i = 0; i < SERVER_CONNECTIONS; i++) {
                Connection client =
                        DriverManager.getConnection(url + "?prepareThreshold=0", bouncer.user(), bouncer.password());
                clients.add(client);
                client.setAutoCommit(false);
                results.addAll(new JdbcTemplate(new SingleConnectionDataSource(client, true))
                        .queryForList(query, String.class));
            }
            return results;
        } finally {
            for (Connection client : clients) {
                client.rollback();
                client.close();
            }
        }
    }
}
