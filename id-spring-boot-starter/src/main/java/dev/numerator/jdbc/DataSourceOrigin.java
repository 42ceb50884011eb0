package dev.numerator.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.numerator.SequenceConfigurationException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/**
 * Finds where a {@code DataSource}'s connections come from. Only what is known is accepted: anything else might hand
 * out the caller's connection, or another database's.
 */
final class DataSourceOrigin {

    private static final Set<String> UNPOOLED = Set.of(
            "org.h2.jdbcx.JdbcDataSource",
            "com.mysql.cj.jdbc.MysqlDataSource",
            "org.mariadb.jdbc.MariaDbDataSource",
            "org.postgresql.ds.PGSimpleDataSource");

    private DataSourceOrigin() {}

    /** A Hikari pool, or a source that opens a new connection for every call. */
    static DataSource of(DataSource source) {
        if (source instanceof AbstractRoutingDataSource) {
            throw refuse(source, "picks a database for each call, which could give one name two counters");
        }
        if (isProxy(source)) {
            return of(behindProxies(source));
        }
        if (source instanceof HikariDataSource hikari) {
            // A copy would share the DataSource that this pool draws from, so that must be sound too.
            DataSource inner = hikari.getDataSource();
            if (inner != null && (of(inner) instanceof HikariDataSource || inner instanceof DelegatingDataSource)) {
                throw refuse(source, "draws its connections from another pool or a proxy");
            }
            return source;
        }
        if (isUnpooled(source)) {
            return source;
        }
        throw refuse(source, "is not one from which Numerator can make a pool of its own");
    }

    /** What is behind those of Spring's proxies that leave the database and the account as they are. */
    static DataSource behindProxies(DataSource source) {
        return isProxy(source)
                ? behindProxies(Objects.requireNonNull(((DelegatingDataSource) source).getTargetDataSource()))
                : source;
    }

    /** Whether it is, or wraps, one of Spring's routers. */
    static boolean routes(DataSource source) {
        try {
            return source.isWrapperFor(AbstractRoutingDataSource.class);
        } catch (SQLException e) {
            // Some pools answer every such question this way.
            return false;
        }
    }

    private static boolean isProxy(DataSource source) {
        return source instanceof LazyConnectionDataSourceProxy
                || source instanceof TransactionAwareDataSourceProxy
                || source.getClass() == DelegatingDataSource.class;
    }

    private static boolean isUnpooled(DataSource source) {
        // SingleConnectionDataSource is driver-based and "smart": it would hand us the caller's connection.
        return source instanceof EmbeddedDatabase
                || (source instanceof AbstractDriverBasedDataSource && !(source instanceof SmartDataSource))
                || UNPOOLED.contains(source.getClass().getName());
    }

    private static SequenceConfigurationException refuse(DataSource source, String problem) {
        return new SequenceConfigurationException(
                null,
                PrivatePool.PROPERTY,
                null,
                "is not set, and the DataSource (" + source.getClass().getName() + ") " + problem,
                "Set numerator.datasource.url, username and password to the one database that holds the counters");
    }
}
