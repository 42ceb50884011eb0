package dev.numerator.benchmarks.shop;

import com.google.common.hash.Hashing;
import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import dev.numerator.sample.messaging.Publisher;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.FanoutExchange;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * The usual design of short links, as a baseline. The request checks the group, takes the quota in Redis and publishes
 * with a confirm. Each of two consumers hashes the URL, locks the code in Redis, looks it up and inserts it; after a
 * collision it raises the URL's version and tries again. One of them also books the quota in the database.
 */
final class HashedLinks implements AutoCloseable {

    static final String TABLE_PREFIX = "hashed_";

    private static final String BASE62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final int CONSUMERS = 8;
    private static final RedisScript<Long> LOCK = RedisScript.of("""
            if redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', 100) or redis.call('GET', KEYS[1]) == ARGV[1] then
              return 1
            end
            return 0""", Long.class);

    private final String name = "hashed-links." + UUID.randomUUID();
    private final List<Runnable> cleanUp = new ArrayList<>();
    private final ConfigurableApplicationContext shop;
    private final JdbcTemplate accounts;
    private final StringRedisTemplate redis;
    private final Publisher publisher;
    private final Sequence versions;

    HashedLinks(ConfigurableApplicationContext shop, JdbcTemplate byCode, JdbcTemplate byOwner, List<String> owners) {
        this.shop = shop;
        this.accounts = shop.getBean(JdbcTemplate.class);
        this.redis = shop.getBean(StringRedisTemplate.class);
        this.publisher = shop.getBean(Publisher.class);
        this.versions = shop.getBean(SequenceGenerator.class).sequence("url-version");
        accounts.execute("CREATE TABLE hashed_quotas LIKE link_quotas");
        for (String owner : owners) {
            accounts.update("INSERT INTO hashed_quotas VALUES (?, 0)", owner);
            redis.opsForValue().set(name + ":quota:" + owner, "1000000", Duration.ofHours(1));
        }
        shop.getBean(AmqpAdmin.class).declareExchange(new FanoutExchange(name));
        consume("by-code", byCode, true);
        consume("by-owner", byOwner, false);
    }

    void shorten(String account, long group, String url, String title) {
        if (accounts.queryForList("SELECT id FROM link_groups WHERE account = ? AND id = ?", account, group)
                        .isEmpty()
                || Objects.requireNonNull(redis.opsForValue().decrement(name + ":quota:" + account)) < 0) {
            throw new IllegalStateException("Refused a link of " + account);
        }
        publisher.publish(name, "", new Wish(account, group, versions.nextLong(), url, title));
    }

    private void consume(String side, JdbcTemplate database, boolean byCode) {
        for (int table = 0; table < ShortLinkRates.TABLES; table++) {
            database.execute("CREATE TABLE " + TABLE_PREFIX + table + " LIKE links_" + table);
        }
        AmqpAdmin admin = shop.getBean(AmqpAdmin.class);
        Queue queue = new Queue(name + "." + side);
        admin.declareQueue(queue);
        admin.declareBinding(BindingBuilder.bind(queue).to(new FanoutExchange(name)));
        JsonMapper json = shop.getBean(JsonMapper.class);
        var listener = new SimpleMessageListenerContainer(shop.getBean(CachingConnectionFactory.class));
        listener.setQueues(queue);
        listener.setConcurrentConsumers(CONSUMERS);
        listener.setMessageListener(message -> store(json.readValue(message.getBody(), Wish.class), database, byCode));
        listener.start();
        cleanUp.add(listener::stop);
        cleanUp.add(() -> admin.deleteQueue(queue.getName()));
    }

    private void store(Wish wish, JdbcTemplate database, boolean byCode) {
        for (long version = wish.version(); ; version++) {
            String code = code(version + "&" + wish.url());
            String table =
                    TABLE_PREFIX + Math.floorMod((byCode ? code : wish.account()).hashCode(), ShortLinkRates.TABLES);
            if (Objects.equals(redis.execute(LOCK, List.of(name + ":lock:" + code), wish.account()), 1L)
                    && database.queryForList("SELECT code FROM " + table + " WHERE code = ?", code)
                            .isEmpty()) {
                if (byCode) {
                    accounts.update("UPDATE hashed_quotas SET used = used + 1 WHERE account = ?", wish.account());
                }
                database.update(
                        "INSERT INTO " + table
                                + " (code, account, short_domain, created_at, deleted, group_id, url, url_digest, title, version)"
                                + " VALUES (?, ?, 'localhost', ?, FALSE, ?, ?, ?, ?, 1)",
                        code,
                        wish.account(),
                        System.currentTimeMillis(),
                        wish.group(),
                        wish.url(),
                        Hashing.sha256()
                                .hashString(wish.url(), StandardCharsets.UTF_8)
                                .toString(),
                        wish.title());
                return;
            }
        }
    }

    private static String code(String text) {
        StringBuilder code = new StringBuilder();
        long rest = Hashing.murmur3_32_fixed().hashUnencodedChars(text).padToLong();
        do {
            code.append(BASE62.charAt((int) (rest % 62)));
            rest /= 62;
        } while (rest > 0);
        return code.reverse().toString();
    }

    @Override
    public void close() {
        cleanUp.forEach(Runnable::run);
        shop.getBean(AmqpAdmin.class).deleteExchange(name);
    }

    record Wish(String account, long group, long version, String url, String title) {}
}
