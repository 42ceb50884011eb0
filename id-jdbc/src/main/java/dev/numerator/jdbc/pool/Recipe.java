package dev.numerator.jdbc.pool;

import static org.springframework.util.StringUtils.hasLength;
import static org.springframework.util.StringUtils.hasText;

import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.util.DruidPasswordCallback;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import javax.security.auth.callback.PasswordCallback;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.DataSourceProxy;
import org.apache.tomcat.jdbc.pool.PoolConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.IsolationLevelDataSourceAdapter;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;
import org.springframework.jdbc.datasource.lookup.JndiDataSourceLookup;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * How a pool or an adapter gets its connections, so that Numerator can open its own in the same way. Every pool's library
 * is optional, so only the methods for that pool name its classes.
 *
 * @param inner the {@code DataSource} from which it draws, if it does not call a driver
 */
record Recipe(@Nullable String url, @Nullable DataSource inner, Login login) {

    /** Opens one connection, with the settings that the source has now. */
    interface Login {
        /** The target is a connector for {@link Recipe#inner}. The account is as in {@link Connector#open}. */
        Connection open(@Nullable Connector target, @Nullable Account given) throws SQLException;
    }

    /** Null for a source that is not known. */
    static @Nullable Recipe of(DataSource source) {
        if (Reflection.connectsAs(source, "com.zaxxer.hikari.HikariDataSource")) {
            return hikari((HikariDataSource) source);
        }
        if (Reflection.connectsAs(source, "com.alibaba.druid.pool.DruidDataSource")) {
            return druid((DruidDataSource) source);
        }
        if (Reflection.connectsAs(source, "org.apache.tomcat.jdbc.pool.DataSource")) {
            return tomcat((DataSourceProxy) source);
        }
        for (String library : List.of("org.apache.commons.dbcp2.", "org.apache.tomcat.dbcp.dbcp2.")) {
            // The managed kind enlists each connection in the caller's JTA transaction.
            if (Reflection.connectsAs(source, library + "BasicDataSource")
                    && !Reflection.connectsAs(source, library + "managed.BasicManagedDataSource")) {
                return new Recipe(Reflection.text(source, "getUrl"), null, (none, given) -> dbcp2(source, library));
            }
        }
        // Without a user name of its own, the second adapter is there to give each thread another account.
        boolean fixedAccount = source.getClass() == IsolationLevelDataSourceAdapter.class
                || (source.getClass() == UserCredentialsDataSourceAdapter.class && adapterAccount(source) != null);
        return fixedAccount ? adapter((DelegatingDataSource) source) : null;
    }

    private static Recipe hikari(HikariDataSource pool) {
        String vendor = pool.getDataSourceClassName();
        DataSource inner = pool.getDataSource();
        if (inner == null && vendor == null && pool.getJdbcUrl() == null && pool.getDataSourceJNDI() != null) {
            inner = new JndiDataSourceLookup().getDataSource(pool.getDataSourceJNDI());
        }
        Supplier<Connector> vendorSource = SingletonSupplier.of(() -> hikariVendor(pool));
        return new Recipe(pool.getJdbcUrl(), inner, (target, given) -> {
            Connector source = target == null && vendor != null ? vendorSource.get() : target;
            Account account = given != null ? given : hikariAccount(pool);
            Connection connection = source != null
                    ? source.open(account.user() == null ? null : account)
                    : new JdbcUrl(pool.getJdbcUrl())
                            .connect(pool.getDriverClassName(), pool.getDataSourceProperties(), account);
            return setUp(connection, pool.getCatalog(), pool.getSchema(), pool.getConnectionInitSql());
        });
    }

    private static Connector hikariVendor(HikariDataSource pool) {
        DataSource source = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
        PropertyElf.setTargetFromProperties(source, pool.getDataSourceProperties());
        return Connector.direct(source);
    }

    private static Account hikariAccount(HikariDataSource pool) {
        // Spring Boot 3.5 has HikariCP 6, which knows no provider.
        Object provider = Reflection.call(pool, "getCredentialsProvider");
        if (provider == null && Reflection.overrides(pool, HikariDataSource.class, "getPassword")) {
            return new Account(pool.getUsername(), pool.getPassword());
        }
        Credentials credentials =
                provider == null ? pool.getCredentials() : (Credentials) required(provider, "getCredentials");
        return new Account(credentials.getUsername(), credentials.getPassword());
    }

    /** Druid's filters are left out: their firewall and statistics are meant for the application's SQL. */
    private static Recipe druid(DruidDataSource pool) {
        return new Recipe(pool.getUrl(), null, (none, given) -> {
            // Finds the driver, and has the config filter load the settings and decrypt the password. It may connect.
            pool.init();
            Connection connection = new JdbcUrl(pool.getUrl())
                    .connect(pool.getDriver(), pool.getConnectProperties(), given != null ? given : druidAccount(pool));
            Object[] initSql = pool.getConnectionInitSqls().toArray();
            return setUp(connection, pool.getDefaultCatalog(), null, initSql);
        });
    }

    private static Account druidAccount(DruidDataSource pool) {
        PasswordCallback callback = pool.getPasswordCallback();
        if (callback instanceof DruidPasswordCallback druid) {
            druid.setUrl(pool.getUrl());
            druid.setProperties(pool.getConnectProperties());
        }
        char[] secret = callback == null ? null : callback.getPassword();
        String user = pool.getUserCallback() == null
                ? pool.getUsername()
                : pool.getUserCallback().getName();
        String password = secret == null ? pool.getPassword() : new String(secret);
        // Druid leaves an empty user or password to the URL and the driver's properties.
        return new Account(hasLength(user) ? user : null, hasLength(password) ? password : null);
    }

    private static Recipe tomcat(DataSourceProxy pool) {
        DataSource inner = pool.getDataSource() instanceof DataSource source ? source : null;
        return new Recipe(pool.getUrl(), inner, (target, given) -> {
            // The pool itself hides its password.
            PoolConfiguration config = pool.getPoolProperties();
            Account account = given != null && config.isAlternateUsernameAllowed()
                    ? given
                    : new Account(config.getUsername(), config.getPassword());
            // The pool passes an account to an inner source only if it has both parts.
            Connection connection = target != null
                    ? target.open(account.user() == null || account.password() == null ? null : account)
                    : new JdbcUrl(pool.getUrl())
                            .connect(config.getDriverClassName(), config.getDbProperties(), account);
            return setUp(connection, config.getDefaultCatalog(), null, config.getInitSQL());
        });
    }

    /** Tomcat ships DBCP2's classes in a package of its own, so they are called by name. */
    private static Connection dbcp2(DataSource pool, String library) throws SQLException {
        try {
            // No public method gives the driver's properties. A new factory has them, and the current password.
            Object factory = required(pool, "createConnectionFactory");
            Connection connection = factory.getClass().getName().equals(library + "DriverConnectionFactory")
                    ? new JdbcUrl(Reflection.text(factory, "getConnectionString"))
                            .connect(
                                    (Driver) required(factory, "getDriver"),
                                    (Properties) Reflection.call(factory, "getProperties"),
                                    new Account(null, null))
                    : (Connection) required(factory, "createConnection");
            return setUp(
                    connection,
                    Reflection.text(pool, "getDefaultCatalog"),
                    Reflection.text(pool, "getDefaultSchema"),
                    ((List<?>) required(pool, "getConnectionInitSqls")).toArray());
        } catch (UndeclaredThrowableException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
        }
    }

    private static Recipe adapter(DelegatingDataSource adapter) {
        return new Recipe(null, adapter.getTargetDataSource(), (target, given) -> {
            Connection connection =
                    Objects.requireNonNull(target).open(given != null ? given : adapterAccount(adapter));
            return setUp(connection, (String) Reflection.field(adapter, "catalog"), (String)
                    Reflection.field(adapter, "schema"));
        });
    }

    private static @Nullable Account adapterAccount(DataSource adapter) {
        String user = (String) Reflection.field(adapter, "username");
        return hasLength(user) ? new Account(user, (String) Reflection.field(adapter, "password")) : null;
    }

    /** Does to a new connection what the pool would do. Closes it if that fails. */
    private static Connection setUp(
            Connection connection, @Nullable String catalog, @Nullable String schema, @Nullable Object... initSql)
            throws SQLException {
        try {
            // On PostgreSQL a rollback would undo what is set inside a transaction.
            if (!connection.getAutoCommit()) {
                connection.setAutoCommit(true);
            }
            if (hasText(catalog)) {
                connection.setCatalog(catalog);
            }
            if (hasText(schema)) {
                connection.setSchema(schema);
            }
            for (Object given : initSql) {
                if (given instanceof String sql && hasText(sql)) {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute(sql);
                    }
                }
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(connection);
            throw e;
        }
    }

    private static Object required(Object owner, String method) {
        return Objects.requireNonNull(Reflection.call(owner, method), method);
    }
}
