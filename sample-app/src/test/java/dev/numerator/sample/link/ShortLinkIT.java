package dev.numerator.sample.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import dev.numerator.sample.FullShop;
import dev.numerator.sample.Node;
import dev.numerator.sample.Visitor;
import dev.numerator.sample.messaging.Publisher;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Both sides on MySQL. The listeners start only once the messages have been tampered with. */
class ShortLinkIT {

    private static final int ACCOUNTS = 40;
    private static final int QUOTA = 500;
    private static final List<String> QUEUES = List.of(LinksByCode.QUEUE, LinksByOwner.QUEUE);

    private static FullShop shop;
    private static Node node;
    private static Links links;
    private static JdbcTemplate jdbc;

    @BeforeAll
    static void start() {
        shop = FullShop.onMySql();
        node = shop.start(
                "shop.links.quota=" + QUOTA,
                "spring.datasource.hikari.maximum-pool-size=32",
                "spring.rabbitmq.listener.simple.auto-startup=false");
        links = node.bean(Links.class);
        jdbc = node.bean(JdbcTemplate.class);
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void bothSidesConvergeAndTheQuotaIsExact() throws Exception {
        Map<String, Link> expected = new HashMap<>();
        inParallel(ACCOUNTS, account -> useUpQuota("owner-" + account))
                .forEach(own -> own.forEach(link -> expected.put(link.code(), link)));
        assertThat(expected.size()).isEqualTo(20_000);
        awaitEmptyOutbox();

        Random random = new Random(7);
        QUEUES.forEach(queue -> repeatAndShuffle(queue, random));
        dieBeforeAcknowledging(LinksByCode.QUEUE, node.bean(LinksByCode.class)::apply);
        dieBeforeAcknowledging(LinksByOwner.QUEUE, node.bean(LinksByOwner.class)::apply);
        consumeAll();

        List<String> rows = expected.values().stream()
                .map(link -> String.join(
                        "|",
                        link.code(),
                        link.account(),
                        "" + link.version(),
                        link.deleted() ? "1" : "0",
                        link.content().url(),
                        link.content().urlDigest(),
                        link.content().title()))
                .sorted()
                .toList();
        assertThat(rows("by_code")).isEqualTo(rows);
        assertThat(rows("by_owner")).isEqualTo(rows);
        assertThat(jdbc.queryForList("SELECT used FROM link_quotas WHERE account LIKE 'owner-%'", Integer.class))
                .hasSize(ACCOUNTS)
                .containsOnly(QUOTA);
    }

    @Test
    void codesThatDifferInCaseAreDifferentLinks() {
        // These four land in one table, where a case-blind key would merge them.
        List<Link> twins = Stream.of("abcdefgh", "Abcdefgh", "abcdefgH", "ABCDEFGH")
                .map(code -> new Link(
                        code,
                        "twin",
                        "localhost",
                        Instant.EPOCH,
                        1,
                        false,
                        Input.content(request(code, null), Instant.EPOCH)))
                .toList();
        assertThat(twins.stream().map(link -> Side.tableOf(link.code())).distinct())
                .hasSize(1);
        twins.forEach(link -> {
            node.bean(Ledger.class).add(link, link.code());
            node.bean(Outbox.class).add(link);
        });
        links.delete("twin", "ABCDEFGH");
        consumeAll();

        for (Link link : twins.subList(0, 3)) {
            assertThat(Visitor.ANONYMOUS
                            .get(node.port(), "/s/" + link.code())
                            .expect(302)
                            .header("Location"))
                    .isEqualTo(link.content().url());
        }
        Visitor.ANONYMOUS.get(node.port(), "/s/ABCDEFGH").expect(410);
        for (String unknown : List.of("aBcdefgh", "abcdefgh%20", "%C3%A9")) {
            Visitor.ANONYMOUS.get(node.port(), "/s/" + unknown).expect(404);
        }
        assertThat(node.bean(LinksByOwner.class).list("twin", Groups.DEFAULT, 0))
                .containsExactlyInAnyOrderElementsOf(twins.subList(0, 3));
    }

    @Test
    void racingRepeatsMakeOneLinkThatWaitsForTheBroker() throws Exception {
        AmqpAdmin admin = node.bean(AmqpAdmin.class);
        admin.deleteExchange(LinkConfiguration.EXCHANGE);
        List<Link> answers;
        try {
            answers = inParallel(16, i -> links.create("racer", request("raced", "key")));
            // Quiet while the relay holds the row, and an error otherwise.
            await().untilAsserted(() ->
                    assertThatThrownBy(node.bean(Outbox.class)::sendBatch).hasMessageContaining("refused"));
        } finally {
            admin.initialize();
        }
        consumeAll();
        Link link = answers.get(0);
        assertThat(answers).containsOnly(link);
        assertThat(node.bean(Quotas.class).of("racer").used()).isOne();
        assertThat(node.bean(LinksByCode.class).find(link.code())).contains(link);
        assertThat(node.bean(LinksByOwner.class).list("racer", Groups.DEFAULT, 0))
                .containsExactly(link);
    }

    @Test
    void aLinkThatMissesTheOutboxTakesNoQuota() {
        jdbc.execute("RENAME TABLE link_outbox TO link_outbox_away");
        try {
            assertThatThrownBy(() -> links.create("unlucky", request("lost", null)))
                    .hasMessageContaining("link_outbox");
        } finally {
            jdbc.execute("RENAME TABLE link_outbox_away TO link_outbox");
        }
        assertThat(node.bean(Quotas.class).of("unlucky").used()).isZero();
    }

    /** Returns each link's last state. */
    private static List<Link> useUpQuota(String account) {
        List<Link> states = new ArrayList<>();
        for (int i = 0; i < QUOTA; i++) {
            LinkRequest request = request(account + "/" + i, "key-" + i);
            Link link = links.create(account, request);
            if (i % 50 == 0) {
                assertThat(links.create(account, request)).isEqualTo(link);
                links.edit(account, link.code(), request("first-edit/" + i, null));
            }
            if (i % 25 == 0) {
                link = links.edit(account, link.code(), request("last-edit/" + i, null));
            }
            states.add(i % 20 == 0 ? links.delete(account, link.code()) : link);
        }
        assertThatThrownBy(() -> links.create(account, request("one-more", null)))
                .hasMessageContaining("quota");
        return states;
    }

    /** Replaces the queue's changes with the same ones, a third of them twice, in an order of this queue's own. */
    private static void repeatAndShuffle(String queue, Random random) {
        RabbitTemplate rabbit = node.bean(RabbitTemplate.class);
        List<Link> changes = new ArrayList<>();
        Stream.generate(() -> rabbit.receive(queue))
                .takeWhile(Objects::nonNull)
                .forEach(message -> changes.addAll(read(message.getBody()).links()));
        Collections.shuffle(changes, random);
        changes.addAll(List.copyOf(changes.subList(0, changes.size() / 3)));
        Collections.shuffle(changes, random);
        List<Changes> messages = new ArrayList<>();
        for (int from = 0; from < changes.size(); from += 200) {
            messages.add(new Changes(changes.subList(from, Math.min(from + 200, changes.size()))));
        }
        node.bean(Publisher.class).publishAll("", queue, messages);
    }

    /** Writes one message whole and half of the next, then drops the connection. */
    private static void dieBeforeAcknowledging(String queue, Consumer<Changes> consumer) throws Exception {
        int waiting = waiting(queue);
        var connection = node.bean(CachingConnectionFactory.class)
                .getRabbitConnectionFactory()
                .newConnection();
        try {
            Channel channel = connection.createChannel();
            consumer.accept(read(channel.basicGet(queue, false).getBody()));
            consumer.accept(new Changes(
                    read(channel.basicGet(queue, false).getBody()).links().subList(0, 100)));
        } finally {
            connection.abort();
        }
        await().until(() -> waiting(queue) == waiting);
    }

    /** A listener that stops finishes what it holds or gives it back, so an empty queue then means that all is written. */
    private static void consumeAll() {
        awaitEmptyOutbox();
        for (String queue : QUEUES) {
            var registry = node.bean(RabbitListenerEndpointRegistry.class);
            var listener = (SimpleMessageListenerContainer) registry.getListenerContainer(queue);
            // By default, stopping waits only five seconds for the messages that the listener holds.
            listener.setShutdownTimeout(120_000);
            while (waiting(queue) > 0) {
                listener.start();
                await().atMost(Duration.ofSeconds(60)).until(() -> waiting(queue) == 0);
                listener.stop();
            }
        }
    }

    private static void awaitEmptyOutbox() {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> jdbc.queryForObject("SELECT COUNT(*) FROM link_outbox", Integer.class) == 0);
    }

    private static int waiting(String queue) {
        return (int) node.bean(AmqpAdmin.class).getQueueInfo(queue).getMessageCount();
    }

    private static List<String> rows(String side) {
        String database = jdbc.queryForObject("SELECT DATABASE()", String.class) + "_links_" + side;
        return IntStream.range(0, Side.TABLES)
                .mapToObj(table -> jdbc.queryForList(
                        "SELECT CONCAT_WS('|', code, account, version, deleted, url, url_digest, title) FROM "
                                + database + ".links_" + table + " WHERE account LIKE 'owner-%'",
                        String.class))
                .peek(rows -> assertThat(rows).isNotEmpty())
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    private static Changes read(byte[] body) {
        return node.bean(JsonMapper.class).readValue(body, Changes.class);
    }

    private static LinkRequest request(String path, String key) {
        return new LinkRequest("https://example.com/" + path, "短🔗 " + path, null, null, null, key);
    }

    private static <T> List<T> inParallel(int count, Function<Integer, T> task) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : IntStream.range(0, count)
                    .mapToObj(i -> threads.submit(() -> task.apply(i)))
                    .toList()) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }
}
