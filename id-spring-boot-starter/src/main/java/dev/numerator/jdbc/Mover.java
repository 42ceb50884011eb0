package dev.numerator.jdbc;

import dev.numerator.SequenceSuspendedException;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One database's way to make a {@link Move} in a single statement. The statement itself checks that the move is
 * allowed; only when it changed nothing is the row read, to learn why.
 */
abstract class Mover {

    /** Takes {@link Move#limit} and {@link Move#lift}. */
    static final String ALLOWED = "%1$s.high_water <= ? AND %1$s.format_version <= " + Row.FORMAT_VERSION
            + " AND (%1$s.suspended_through IS NULL OR GREATEST(%1$s.high_water, ?) > %1$s.suspended_through)";

    static final String NEW_ROW = " (name, scope_key, period_key, high_water) VALUES (?, ?, ?, %s)";

    private final Statements sql;

    Mover(Statements sql) {
        this.sql = sql;
    }

    /** The new mark, or empty if it would pass the maximum. */
    abstract OptionalLong apply(CallerTransaction caller, Move move) throws SQLException;

    /** Whether the failure is a lock time-out, a cancelled wait, a deadlock or a serialization failure. */
    abstract boolean isConflict(SQLException failure);

    /** The row, or null if there is none. Throws if it is suspended or of a later format. */
    final @Nullable Row usableRow(Connection connection, Move move) throws SQLException {
        CounterKey key = move.key();
        Row row;
        try (PreparedStatement select = connection.prepareStatement(sql.lock)) {
            bind(select, key);
            try (ResultSet result = select.executeQuery()) {
                if (!result.next()) {
                    return null;
                }
                row = JdbcRows.row(result);
            }
        }
        Long through = row.suspendedThrough();
        if (Fence.isAny(through)) {
            throw Fence.refusal(key.name());
        }
        if (through != null && Math.max(row.highWater(), move.lift()) <= through) {
            throw new SequenceSuspendedException(
                    key.name(),
                    through,
                    "the counter" + key.qualifier() + " is suspended, as its row was set back after values up to "
                            + through + " had been reserved. Call advanceTo with a value above that and above all"
                            + " values in use, or run, with such a value: " + sql.advance(key, through + 1));
        }
        return row;
    }

    /** Sets the key's three parts, and then the numbers. */
    static void bind(PreparedStatement statement, CounterKey key, long... numbers) throws SQLException {
        statement.setString(1, key.name());
        statement.setString(2, key.scope());
        statement.setString(3, key.period());
        for (int i = 0; i < numbers.length; i++) {
            statement.setLong(4 + i, numbers[i]);
        }
    }

    static OptionalLong single(ResultSet result) throws SQLException {
        try (result) {
            return result.next() ? OptionalLong.of(result.getLong(1)) : OptionalLong.empty();
        }
    }
}
