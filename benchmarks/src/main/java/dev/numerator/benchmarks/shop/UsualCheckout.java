package dev.numerator.benchmarks.shop;

import dev.numerator.Sequence;
import dev.numerator.SequenceGenerator;
import dev.numerator.sample.messaging.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.core.Queue;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import tools.jackson.databind.json.JsonMapper;

/** The usual design: read the sale, SETNX for the buyer, take from a semaphore, then publish and await the confirm. */
final class UsualCheckout implements AutoCloseable {

    private static final String QUEUE = "benchmark.usual-purchases";
    private static final Duration KEEP = Duration.ofMinutes(10);
    private static final RedisScript<Long> ACQUIRE = RedisScript.of("""
            if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[1]) then return 0 end
            redis.call('DECRBY', KEYS[1], ARGV[1])
            return 1
            """, Long.class);

    private final String key = "usual:" + UUID.randomUUID();
    private final StringRedisTemplate redis;
    private final JsonMapper json;
    private final Publisher publisher;
    private final AmqpAdmin broker;
    private final Sequence numbers;

    UsualCheckout(ConfigurableApplicationContext shop, String code, int stock) {
        redis = shop.getBean(StringRedisTemplate.class);
        json = shop.getBean(JsonMapper.class);
        publisher = shop.getBean(Publisher.class);
        broker = shop.getBean(AmqpAdmin.class);
        numbers = shop.getBean(SequenceGenerator.class).sequence("sale-order");
        long now = System.currentTimeMillis();
        redis.opsForValue().set(key, json.writeValueAsString(new Offer(now, now + KEEP.toMillis(), code, 1)), KEEP);
        redis.opsForValue().set(key + ":stock", String.valueOf(stock), KEEP);
        broker.declareQueue(new Queue(QUEUE));
    }

    void buy(String buyer, String code, int quantity) {
        Offer offer = json.readValue(redis.opsForValue().get(key), Offer.class);
        long now = System.currentTimeMillis();
        boolean accepted = now >= offer.starts()
                && now < offer.ends()
                && offer.code().equals(code)
                && quantity >= 1
                && quantity <= offer.limit()
                && Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key + ":" + buyer, "1", KEEP))
                && Objects.equals(redis.execute(ACQUIRE, List.of(key + ":stock"), String.valueOf(quantity)), 1L);
        if (!accepted) {
            throw new IllegalStateException("The baseline refused " + buyer);
        }
        publisher.publish("", QUEUE, new Accepted(numbers.next(), buyer, quantity));
    }

    @Override
    public void close() {
        broker.deleteQueue(QUEUE);
    }

    record Offer(long starts, long ends, String code, int limit) {}

    record Accepted(String number, String buyer, int quantity) {}
}
