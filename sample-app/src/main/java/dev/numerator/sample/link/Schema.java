package dev.numerator.sample.link;

import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/** Creates tables on H2 or MySQL. */
final class Schema {

    private Schema() {}

    /** In the columns, {@code EXACT} marks text whose case matters. MySQL's default collation would ignore it. */
    static void create(JdbcTemplate jdbc, String table, String columns) {
        boolean mySql = "MySQL".equals(jdbc.execute((ConnectionCallback<String>)
                connection -> connection.getMetaData().getDatabaseProductName()));
        jdbc.execute("CREATE TABLE IF NOT EXISTS %s (%s)%s"
                .formatted(
                        table,
                        columns.replace("EXACT", mySql ? "CHARACTER SET ascii COLLATE ascii_bin" : ""),
                        mySql ? " CHARACTER SET utf8mb4" : ""));
    }
}
