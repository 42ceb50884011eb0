package dev.numerator.jdbc;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.StatementCreatorUtils;
import org.springframework.util.StringUtils;

/**
 * Sends the statements of one transaction, or of one read outside a transaction. It does not use the template, which
 * outside a transaction of ours would enlist the connection in the caller's.
 *
 * <p>An argument that is a {@link CounterKey} stands for three parameters, and a {@link Row} for the first eight of {@link
 * JdbcRows#COLUMNS}.
 */
final class Statements {
    private final Connection connection;
    private final JdbcTemplate jdbc;
    private String setUp;

    /** The dialect's {@code setUp} travels with the first statement of each transaction, which saves a round trip. */
    Statements(Connection connection, JdbcTemplate jdbc, String setUp) {
        this.connection = connection;
        this.jdbc = jdbc;
        this.setUp = setUp;
    }

    /** A template for the same transaction. */
    JdbcTemplate template() {
        if (!setUp.isEmpty()) {
            jdbc.execute(setUp);
            setUp = "";
        }
        return jdbc;
    }

    <T> List<T> query(String sql, RowMapper<T> mapper, Object... arguments) {
        return run(
                sql,
                arguments,
                statement -> new RowMapperResultSetExtractor<>(mapper)
                        .extractData(execute(statement).getResultSet()));
    }

    /** Before a write through {@code execute}, MySQL's driver would ask the server whether the session is read-only. */
    int update(String sql, Object... arguments) {
        return run(
                sql,
                arguments,
                statement -> setUp.isEmpty()
                        ? statement.executeUpdate()
                        : execute(statement).getUpdateCount());
    }

    private <T> T run(String sql, Object[] arguments, Execution<T> execution) {
        try (PreparedStatement statement = connection.prepareStatement(setUp.isEmpty() ? sql : setUp + "; " + sql)) {
            int index = 1;
            for (Object argument : arguments) {
                index = bind(statement, index, argument);
            }
            return execution.run(statement);
        } catch (SQLException e) {
            // The parameter marks of many rows would fill the message.
            String shown = sql.replaceAll("\\([?, ]+\\), ", "");
            DataAccessException known = jdbc.getExceptionTranslator().translate("Statement", shown, e);
            throw known != null ? known : new UncategorizedSQLException("Statement", shown, e);
        }
    }

    /** Executes the statement, and passes over the results of the set-up. */
    private PreparedStatement execute(PreparedStatement statement) throws SQLException {
        statement.execute();
        if (!setUp.isEmpty()) {
            for (int left = StringUtils.countOccurrencesOf(setUp, ";"); left >= 0; left--) {
                statement.getMoreResults();
            }
            setUp = connection.getAutoCommit() ? setUp : "";
        }
        return statement;
    }

    /** Returns the next index. A round has thousands of parameters, so those of rows go straight to the driver. */
    private static int bind(PreparedStatement statement, int index, Object argument) throws SQLException {
        if (argument instanceof Row row) {
            statement.setLong(index, row.highWater());
            statement.setLong(index + 1, row.version());
            statement.setObject(index + 2, row.suspendedThrough(), Types.BIGINT);
            statement.setLong(index + 3, row.expiresAt());
            statement.setString(index + 4, row.details());
            return bind(statement, index + 5, row.key());
        }
        if (argument instanceof CounterKey key) {
            statement.setString(index, key.name());
            statement.setString(index + 1, key.scope());
            statement.setString(index + 2, key.period());
            return index + 3;
        }
        StatementCreatorUtils.setParameterValue(statement, index, SqlTypeValue.TYPE_UNKNOWN, argument);
        return index + 1;
    }

    private interface Execution<T> {
        T run(PreparedStatement statement) throws SQLException;
    }
}
