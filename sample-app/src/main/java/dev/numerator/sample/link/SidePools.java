package dev.numerator.sample.link;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;

/** Opens the sides' pools. They are not beans, so the application's own DataSource stays the only one. */
final class SidePools {

    private static final Pattern UP_TO_THE_NAME = Pattern.compile("(jdbc:(?:h2:|mysql://[^/]*/)[^;?]+)(.*)");

    private SidePools() {}

    static HikariDataSource open(String side, LinkSettings.Database settings, Environment environment) {
        String url = Objects.requireNonNullElseGet(settings.url(), () -> besideTheShops(side, environment));
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("links-" + side);
        pool.setJdbcUrl(url);
        pool.setUsername(Objects.requireNonNullElse(
                settings.username(), environment.getProperty("spring.datasource.username", "")));
        pool.setPassword(Objects.requireNonNullElse(
                settings.password(), environment.getProperty("spring.datasource.password", "")));
        pool.setMinimumIdle(1);
        if (url.startsWith("jdbc:h2:")) {
            pool.addDataSourceProperty("MODE", "MySQL");
        } else {
            Assert.isTrue(
                    url.startsWith("jdbc:mysql:"),
                    "shop.links." + side + ".url must begin with jdbc:h2: or jdbc:mysql:");
            pool.addDataSourceProperty("createDatabaseIfNotExist", String.valueOf(settings.url() == null));
        }
        return pool;
    }

    /** Named after the database that holds the counter, so a new counter never meets an old one's codes. */
    private static String besideTheShops(String side, Environment environment) {
        Matcher url = UP_TO_THE_NAME.matcher(environment.getRequiredProperty("spring.datasource.url"));
        Assert.isTrue(
                url.matches(), "Set shop.links." + side + ".url: spring.datasource.url names no H2 or MySQL database");
        return url.group(1) + "_links_" + side.replace('-', '_') + url.group(2);
    }
}
