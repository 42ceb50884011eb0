package dev.numerator.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/** Logs in through a JDBC driver. */
final class Drivers {

    private Drivers() {}

    static Driver find(@Nullable String className, @Nullable String url) throws SQLException {
        return className == null
                ? DriverManager.getDriver(url)
                : BeanUtils.instantiateClass(ClassUtils.resolveClassName(className, null), Driver.class);
    }

    static Connection connect(Driver driver, @Nullable String url, @Nullable Properties given, Account account)
            throws SQLException {
        if (url == null) {
            throw new SQLException("The DataSource has no URL");
        }
        Properties properties = new Properties();
        if (given != null) {
            properties.putAll(given);
        }
        if (account.user() != null) {
            properties.put("user", account.user());
        }
        if (account.password() != null) {
            properties.put("password", account.password());
        }
        // These two would wait for a frozen server's greeting for ever. MariaDB's driver has a limit of its own.
        if (url.contains(":mysql:")) {
            properties.putIfAbsent("socketTimeout", String.valueOf(Timeouts.START_UP.statementMillis()));
        } else if (url.contains(":postgresql:")) {
            properties.putIfAbsent("socketTimeout", String.valueOf(Timeouts.START_UP.statementSeconds()));
        }
        Connection connection = driver.connect(url, properties);
        if (connection == null) {
            throw new SQLException(driver.getClass().getName() + " does not accept the URL");
        }
        return connection;
    }
}
