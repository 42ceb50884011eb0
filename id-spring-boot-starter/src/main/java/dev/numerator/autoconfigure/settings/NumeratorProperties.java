package dev.numerator.autoconfigure.settings;

import dev.numerator.SequenceDefinition;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Import;
import org.springframework.util.StringUtils;

/**
 * The settings under {@code numerator}. To add one, add a component here or to a nested record. Its Javadoc is the help
 * that an IDE shows.
 *
 * @param zone Zone in which dates are printed and periods begin, such as Asia/Shanghai. Defaults to the JVM's.
 * @param timeout Longest time that any call waits, from 10ms to 1h.
 * @param reserve How much recent demand each counter holds in memory against an outage: 0, or from 1s to 24h.
 * @param maxCounters Number of counters to keep in memory, at least 100. Beyond it the least used are evicted.
 * @param table Table that holds the counters, as "table" or "schema.table". It is created if it is missing.
 * @param datasource Database that holds the counters, if it is not the application's.
 * @param databases Several databases, any one of which is enough to issue. Every node must list them in the same order.
 * @param split Whether the first of the databases may be one that has been in use alone. Needed for one start only.
 * @param server The id server.
 * @param client An id server to draw from, in place of a database.
 * @param legacy The tables of other id generators.
 * @param sequences Declared sequences, by name. A name that is only used for plain or padded numbers needs no entry.
 */
@ConfigurationProperties("numerator")
@Import({SettingsBinder.class, SecretMasking.class})
public record NumeratorProperties(
        @Nullable ZoneId zone,
        @DefaultValue("3s") Duration timeout,
        @DefaultValue("10m") Duration reserve,
        @DefaultValue("50000") int maxCounters,
        @DefaultValue("numerator_sequence") String table,
        @DefaultValue Datasource datasource,
        @DefaultValue List<Datasource> databases,
        boolean split,
        @DefaultValue @NestedConfigurationProperty ServerProperties server,
        @DefaultValue Client client,
        @DefaultValue @NestedConfigurationProperty LegacyProperties legacy,
        @DefaultValue Map<String, SequenceProperties> sequences) {

    /** The declared sequences. */
    public List<SequenceDefinition> definitions() {
        return sequences.entrySet().stream()
                .map(entry -> entry.getValue().toDefinition(entry.getKey()))
                .toList();
    }

    /** Spring's support for JPA hashes every bean. The record's own method is slow to link, and visits each sequence. */
    @Override
    public int hashCode() {
        return table.hashCode();
    }

    /**
     * A database, under {@code numerator.datasource} or in a list.
     *
     * @param url JDBC URL of the database that holds the counters. Defaults to the application's database.
     * @param username Login user name of that database.
     * @param password Login password of that database.
     * @param driverClassName Class name of the JDBC driver. Found by the URL by default.
     */
    public record Datasource(
            @Secret @Nullable String url,
            @Nullable String username,
            @Secret @Nullable String password,
            @Nullable String driverClassName) {

        public boolean hasAnySetting() {
            return Stream.of(url, username, password, driverClassName).anyMatch(StringUtils::hasText);
        }

        @Override
        public String toString() {
            return "Datasource[username=" + username + "]";
        }
    }

    /**
     * The settings under {@code numerator.client}.
     *
     * @param urls Id servers to draw from, such as http://ids:9999, each with its context path if it has one. At most 16.
     * @param token This application's token, as the servers list it under numerator.server.clients.
     */
    public record Client(
            @DefaultValue List<String> urls,
            @Secret @Nullable String token) {

        @Override
        public String toString() {
            return "Client[urls=" + urls + "]";
        }
    }
}
