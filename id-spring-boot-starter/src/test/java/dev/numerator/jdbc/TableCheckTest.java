package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.SequenceException;
import dev.numerator.jdbc.dialect.Timeouts;
import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The check of a table that is there and fit, as at every start but the first. */
class TableCheckTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase(Engine.H2);

    private final SpiedSource source = new SpiedSource(database);

    @BeforeEach
    void createTable() throws SQLException {
        check();
    }

    @Test
    void itNeedsFewStatementsAndNoTransaction() throws SQLException {
        List<String> calls = new ArrayList<>();
        source.hook = calls::add;
        check();
        assertThat(calls).doesNotContain("commit", "setAutoCommit");
        // H2's mode, whether it has a file, the columns, and the collations. The driver reads the primary key.
        assertThat(calls).filteredOn(call -> call.endsWith("Statement")).hasSize(4);
    }

    @Test
    void aLostConnectionIsNotTakenForAnUnfitTable() {
        source.hook = method -> {
            if (method.equals("prepareStatement")) {
                for (Connection connection : source.open()) {
                    connection.close();
                }
            }
        };
        assertThatThrownBy(this::check).isNotInstanceOf(SequenceException.class).hasMessageContaining("was lost");
    }

    private void check() throws SQLException {
        try (Connection connection = source.getConnection()) {
            new PreparedTable(connection, JdbcRowStore.DEFAULT_TABLE, Timeouts.START_UP);
        }
    }
}
