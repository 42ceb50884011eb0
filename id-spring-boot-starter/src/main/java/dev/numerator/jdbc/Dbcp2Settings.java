package dev.numerator.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.dbcp2.ConnectionFactory;
import org.apache.commons.dbcp2.DriverConnectionFactory;
import org.jspecify.annotations.Nullable;

/** How Commons DBCP2 connects. */
final class Dbcp2Settings implements PoolSettings {

    private final BasicDataSource pool;

    Dbcp2Settings(DataSource pool) {
        this.pool = (BasicDataSource) pool;
    }

    @Override
    public @Nullable String url() {
        return pool.getUrl();
    }

    @Override
    public Connector connector(@Nullable Connector inner) {
        return given -> new Session(pool.getDefaultCatalog(), pool.getDefaultSchema(), pool.getConnectionInitSqls())
                .setUp(connect());
    }

    /** No public method gives the driver's properties. A new factory has them, and the current password. */
    private Connection connect() throws SQLException {
        ConnectionFactory factory =
                (ConnectionFactory) Objects.requireNonNull(Members.call(pool, "createConnectionFactory"));
        if (factory.getClass() != DriverConnectionFactory.class) {
            return factory.createConnection();
        }
        DriverConnectionFactory plain = (DriverConnectionFactory) factory;
        return Drivers.connect(
                plain.getDriver(), plain.getConnectionString(), plain.getProperties(), new Account(null, null));
    }
}
