package dev.numerator.sample.link;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * One of the two databases of links, split into tables. A row changes only for a higher version, and a deleted link
 * stays as a tombstone, so any order and repetition of the same changes leaves the same rows.
 */
final class Side implements AutoCloseable {

    /** Rows would have to move if this changed. */
    static final int TABLES = 4;

    private static final String COLUMNS =
            "code, account, short_domain, created_at, deleted, group_id, url, url_digest, title, expires_at, version";
    private static final String ROW = "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    /** The version comes last, because MySQL's later assignments see the earlier ones. */
    private static final String KEEP_NEWER = Stream.of(
                    "deleted", "group_id", "url", "url_digest", "title", "expires_at", "version")
            .map(column ->
                    "%1$s = CASE WHEN VALUES(version) > version THEN VALUES(%1$s) ELSE %1$s END".formatted(column))
            .collect(Collectors.joining(", ", " ON DUPLICATE KEY UPDATE ", ""));

    private final HikariDataSource pool;
    private final JdbcTemplate jdbc;
    private final Function<Link, String> shardKey;

    /** In the keys, {@code %d} is the table's number. */
    Side(HikariDataSource pool, Function<Link, String> shardKey, String keys) {
        this.pool = pool;
        this.jdbc = new JdbcTemplate(pool);
        this.shardKey = shardKey;
        for (int table = 0; table < TABLES; table++) {
            Schema.create(jdbc, "links_" + table, """
                    code VARCHAR(16) EXACT NOT NULL, account VARCHAR(64) EXACT NOT NULL,
                    short_domain VARCHAR(253) NOT NULL, created_at BIGINT NOT NULL, deleted BOOLEAN NOT NULL,
                    group_id BIGINT NOT NULL, url VARCHAR(2048) NOT NULL, url_digest VARCHAR(64) NOT NULL,
                    title VARCHAR(200) NOT NULL, expires_at BIGINT, version BIGINT NOT NULL,
                    """ + keys.replace("%d", Integer.toString(table)));
        }
    }

    /** The language specifies a string's hash, so every node and release finds the same table. */
    static String tableOf(String shardKey) {
        return "links_" + Math.floorMod(shardKey.hashCode(), TABLES);
    }

    /** Needs no transaction: after a failure part-way, the whole message comes again. */
    void apply(List<Link> links) {
        // Sorted by code, so that competing consumers lock rows in the same order.
        Map<String, Link> newest = new TreeMap<>();
        links.forEach(link -> newest.merge(link.code(), link, (a, b) -> a.version() > b.version() ? a : b));
        newest.values().stream()
                .collect(Collectors.groupingBy(link -> tableOf(shardKey.apply(link))))
                .forEach((table, rows) -> jdbc.update(
                        "INSERT INTO " + table + " (" + COLUMNS + ") VALUES "
                                + String.join(", ", Collections.nCopies(rows.size(), ROW)) + KEEP_NEWER,
                        rows.stream().flatMap(Side::values).toArray()));
    }

    /** Queries the one table that holds the key. */
    List<Link> select(String shardKey, String condition, Object... arguments) {
        return jdbc.query(
                "SELECT " + COLUMNS + " FROM " + tableOf(shardKey) + " WHERE " + condition,
                (row, number) -> read(row),
                arguments);
    }

    private static Stream<@Nullable Object> values(Link link) {
        Link.Content content = link.content();
        Instant expiry = content.expiresAt();
        return Arrays.stream(new @Nullable Object[] {
            link.code(),
            link.account(),
            link.domain(),
            link.createdAt().toEpochMilli(),
            link.deleted(),
            content.groupId(),
            content.url(),
            content.urlDigest(),
            content.title(),
            expiry == null ? null : expiry.toEpochMilli(),
            link.version()
        });
    }

    private static Link read(ResultSet row) throws SQLException {
        Long expiry = row.getObject("expires_at", Long.class);
        return new Link(
                row.getString("code"),
                row.getString("account"),
                row.getString("short_domain"),
                Instant.ofEpochMilli(row.getLong("created_at")),
                row.getLong("version"),
                row.getBoolean("deleted"),
                new Link.Content(
                        row.getLong("group_id"),
                        row.getString("url"),
                        row.getString("url_digest"),
                        row.getString("title"),
                        expiry == null ? null : Instant.ofEpochMilli(expiry)));
    }

    @Override
    public void close() {
        pool.close();
    }
}
