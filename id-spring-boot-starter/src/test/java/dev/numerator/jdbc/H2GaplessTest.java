package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.IsolationLevelDataSourceRouter;
import org.springframework.transaction.support.TransactionTemplate;

/** Also has what does not depend on the database. */
class H2GaplessTest extends GaplessContract {

    H2GaplessTest() {
        super(Engine.H2);
    }

    /** SHUTDOWN IMMEDIATELY drops what is not yet in the file, as the death of the process would. */
    @Test
    void committedNumberOnAFileSurvivesACrash(@TempDir Path directory) {
        DataSource file = new DriverManagerDataSource(
                "jdbc:h2:" + directory.resolve("db") + ";DB_CLOSE_DELAY=-1;WRITE_DELAY=60000");
        try (Node node = start(file)) {
            commit(node, "crash");
            new JdbcTemplate(file).execute("SHUTDOWN IMMEDIATELY");
            assertThat(commit(node, "crash")).isEqualTo(2);
        }
        new JdbcTemplate(file).execute("SHUTDOWN");
    }

    @Test
    void proxiesJoinTheTransaction() {
        try (Node node = start(new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(of(database))))) {
            transactions(node).executeWithoutResult(status -> {
                take(node, "proxied");
                status.setRollbackOnly();
            });
            assertThat(commit(node, "proxied")).isEqualTo(1);
        }
    }

    @Test
    void transactionOnAnotherDataSourceIsRefused() {
        try (Node node = database.start(with("spring.datasource.hikari.auto-commit=false"))) {
            new TransactionTemplate(new DataSourceTransactionManager(of(database))).executeWithoutResult(status -> {
                assertThatThrownBy(() -> take(node, "other")).hasMessageContaining("another DataSource");
                // This binds a connection that nobody will commit.
                node.bean(JdbcTemplate.class).execute("SELECT 1");
                assertThatThrownBy(() -> take(node, "other")).hasMessageContaining("another DataSource");
            });
        }
    }

    @Test
    void seriesLivesInTheDataSourceThatItNames() {
        try (TestDatabase books = new TestDatabase(Engine.H2);
                Node node = database.start(
                        context -> context.registerBean(
                                "books", DataSource.class, () -> of(books), bean -> bean.setAutowireCandidate(false)),
                        "numerator.sequences.entry.type=gapless",
                        "numerator.sequences.entry.data-source=books")) {
            new TransactionTemplate(
                            new DataSourceTransactionManager(node.context().getBean("books", DataSource.class)))
                    .execute(status -> node.generator().nextLong("entry"));
            assertThat(books.jdbc().queryForList("SELECT name FROM numerator_sequence", String.class))
                    .containsExactly("entry");
        }
    }

    @Test
    void unusableDataSourcesStopStartUp() {
        assertThatThrownBy(() -> database.start(with("numerator.sequences.invoice.data-source=typo")))
                .rootCause()
                .hasMessageContainingAll("invoice.data-source", "typo", "[dataSource]");
        assertThatThrownBy(() -> database.start("numerator.sequences.order.data-source=dataSource"))
                .rootCause()
                .hasMessageContainingAll("order.data-source", "only to a gapless");
        IsolationLevelDataSourceRouter router = new IsolationLevelDataSourceRouter();
        router.setTargetDataSources(Map.of());
        router.setDefaultTargetDataSource(of(database));
        router.afterPropertiesSet();
        assertThatThrownBy(() -> database.start(
                        context ->
                                context.registerBean(DataSource.class, () -> new LazyConnectionDataSourceProxy(router)),
                        with("numerator.datasource.url=jdbc:h2:mem:beside_a_router")))
                .rootCause()
                .hasMessageContainingAll("data-source", "picks a database for each call");
    }

    private Node start(DataSource dataSource) {
        return database.start(context -> context.registerBean(DataSource.class, () -> dataSource), with());
    }

    private static DataSource of(TestDatabase database) {
        return new DriverManagerDataSource(database.url(), database.user(), database.password());
    }
}
