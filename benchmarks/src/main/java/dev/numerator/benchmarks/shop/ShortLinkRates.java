package dev.numerator.benchmarks.shop;

import com.zaxxer.hikari.HikariDataSource;
import dev.numerator.sample.link.LinkRequest;
import dev.numerator.sample.link.Links;
import dev.numerator.sample.messaging.Publisher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;

/**
 * Links stored on both sides per second, by the sample's code and by the usual design. The clock runs from the first
 * request until both databases hold every link. The one argument is the number of links to time.
 */
public final class ShortLinkRates {

    static final int TABLES = 4;

    private static final int THREADS = 16;
    private static final long GROUP = 1;
    private static final List<String> OWNERS =
            IntStream.range(0, 64).mapToObj(i -> "owner-" + i).toList();

    private ShortLinkRates() {}

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5000;
        double usual;
        double batched;
        double single;
        try (Databases databases = new Databases();
                var shop = start(databases, 200)) {
            try (HashedLinks hashed = new HashedLinks(shop, databases.byCode, databases.byOwner, OWNERS)) {
                usual = rate(
                        databases,
                        HashedLinks.TABLE_PREFIX,
                        count,
                        (owner, url) -> hashed.shorten(owner, GROUP, url, "A title"));
            }
            batched = rate(databases, "links_", count, sample(shop));
        }
        try (Databases databases = new Databases();
                var shop = start(databases, 1)) {
            single = rate(databases, "links_", Math.max(1, count / 5), sample(shop));
        }
        System.out.println("| Design | Links on both sides per second | Against the usual design |\n|---|--:|--:|");
        print("Hash, Redis lock and look-up", usual, usual);
        print("Sequence and outbox, as shipped", batched, usual);
        print("The same with `batch-size: 1`", single, usual);
    }

    private static void print(String design, double rate, double usual) {
        System.out.printf(Locale.ROOT, "| %s | %,.0f | %.1f× |%n", design, rate, rate / usual);
    }

    private static Shortener sample(ConfigurableApplicationContext shop) {
        Links links = shop.getBean(Links.class);
        return (owner, url) -> links.shorten(owner, new LinkRequest(url, "A title", null, GROUP, null, null));
    }

    private static ConfigurableApplicationContext start(Databases databases, int batchSize) {
        var shop = new SpringApplicationBuilder(LinksOnly.class)
                .profiles("full")
                .run(
                        "--spring.config.location=classpath:application-full.yml",
                        "--spring.main.web-application-type=none",
                        "--spring.main.banner-mode=off",
                        "--spring.datasource.url=" + databases.url(""),
                        "--spring.datasource.hikari.maximum-pool-size=" + (THREADS + 8),
                        "--shop.links.quota=1000000",
                        "--shop.links.batch-size=" + batchSize);
        OWNERS.forEach(owner -> shop.getBean(JdbcTemplate.class)
                .update("INSERT INTO link_groups (account, id, name) VALUES (?, ?, 'Work')", owner, GROUP));
        return shop;
    }

    private static double rate(Databases databases, String tables, int count, Shortener shortener) throws Exception {
        int warmUp = count / 2;
        store(databases, tables, 0, warmUp, shortener);
        long start = System.nanoTime();
        store(databases, tables, warmUp, warmUp + count, shortener);
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static void store(Databases databases, String tables, int from, int to, Shortener shortener)
            throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Callable<Object>> requests = IntStream.range(from, to)
                    .mapToObj(i -> Executors.callable(() ->
                            shortener.shorten(OWNERS.get(i % OWNERS.size()), "https://example.com/articles/" + i)))
                    .toList();
            for (Future<Object> request : threads.invokeAll(requests)) {
                request.get();
            }
        } finally {
            threads.shutdown();
        }
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (rows(databases.byCode, tables) != to || rows(databases.byOwner, tables) != to) {
            Assert.state(System.nanoTime() - deadline < 0, "The two sides did not both reach " + to + " links");
            Thread.sleep(100);
        }
    }

    private static long rows(JdbcTemplate side, String tables) {
        return IntStream.range(0, TABLES)
                .mapToLong(table -> Objects.requireNonNull(
                        side.queryForObject("SELECT COUNT(*) FROM " + tables + table, Long.class)))
                .sum();
    }

    private interface Shortener {
        void shorten(String owner, String url);
    }

    @EnableAutoConfiguration(
            excludeName = "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration")
    @ComponentScan(basePackageClasses = {Links.class, Publisher.class})
    static class LinksOnly {}

    /** The shop's database and the two that the sample keeps beside it. */
    private static final class Databases implements AutoCloseable {

        private static final List<String> SUFFIXES = List.of("", "_links_by_code", "_links_by_owner");

        private final String server = variable("TEST_MYSQL_URL");
        private final String name = "links_" + UUID.randomUUID().toString().replace("-", "");
        private final List<HikariDataSource> pools = new ArrayList<>();
        private final JdbcTemplate admin = connect(server);
        final JdbcTemplate byCode = connect(url(SUFFIXES.get(1)));
        final JdbcTemplate byOwner = connect(url(SUFFIXES.get(2)));

        Databases() {
            SUFFIXES.forEach(suffix -> admin.execute("CREATE DATABASE " + name + suffix));
        }

        String url(String suffix) {
            return server.replaceFirst("(//[^/]*/)[^?]*", "$1" + name + suffix);
        }

        private JdbcTemplate connect(String url) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setUsername(variable("TEST_MYSQL_USER"));
            pool.setPassword(variable("TEST_MYSQL_PASSWORD"));
            pools.add(pool);
            return new JdbcTemplate(pool);
        }

        private static String variable(String name) {
            return Objects.requireNonNull(System.getenv(name), name + " is not set. Run this with scripts/benchmark.");
        }

        @Override
        public void close() {
            SUFFIXES.forEach(suffix -> admin.execute("DROP DATABASE " + name + suffix));
            pools.forEach(HikariDataSource::close);
        }
    }
}
