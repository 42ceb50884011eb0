package dev.numerator.sample.sale;

import static org.awaitility.Awaitility.await;

import dev.numerator.sample.Node;
import dev.numerator.sample.Reply;
import dev.numerator.sample.Visitor;
import java.time.Duration;
import java.time.Instant;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A sale of an item of its own, with a limit of 2 for each buyer. The item has {@link #SPARE} units besides. */
public record SaleFixture(Node node, long itemId, long id, String code) {

    public static final int SPARE = 10;
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    public static SaleFixture open(Node node, int stock) {
        return list(node, stock, Instant.now().minusSeconds(1));
    }

    static SaleFixture list(Node node, int stock, Instant start) {
        long item = newItem(node, stock + SPARE);
        JsonNode sale = node.admin()
                .post(node.port(), "/api/admin/sales", listing(item, stock, start))
                .expect(201)
                .json();
        return new SaleFixture(
                node, item, sale.required("id").asLong(), sale.path("code").asString(""));
    }

    static long newItem(Node node, int stock) {
        return node.admin()
                .post(node.port(), "/api/admin/items", "{\"name\":\"Kettle\",\"stock\":" + stock + "}")
                .expect(201)
                .json()
                .required("id")
                .asLong();
    }

    static String listing(long item, int stock, Instant start) {
        return JsonMapper.shared()
                .writeValueAsString(new Listing(item, 990L, stock, 2, start, start.plusSeconds(3_600)));
    }

    public Reply buy(Visitor buyer, int port, int quantity) {
        return buyer.post(
                port, "/api/sales/" + id + "/purchases", "{\"code\":\"" + code + "\",\"quantity\":" + quantity + "}");
    }

    /** Buys, waits for the order, and returns its number. */
    public String order(Visitor buyer, int quantity) {
        String number = buy(buyer, node.port(), quantity).expect(202).text("number");
        await().atMost(PATIENCE).until(() -> !status(buyer, number).equals("PREPARING"));
        return number;
    }

    public String status(Visitor buyer, String number) {
        return buyer.get(node.port(), "/api/purchases/" + number).expect(200).text("status");
    }

    public JsonNode view() {
        return Visitor.ANONYMOUS
                .get(node.port(), "/api/sales/" + id)
                .expect(200)
                .json();
    }

    public int left() {
        return view().required("left").asInt();
    }

    public int sold() {
        return sql().queryForObject("select sold from sales where id = ?", Integer.class, id);
    }

    public int itemStock() {
        return sql().queryForObject("select stock from items where id = ?", Integer.class, itemId);
    }

    /** Moves the end into the past, as Redis's clock cannot be moved. */
    public void end() {
        redis().opsForHash().put(key(), "ends", "1");
        sql().update("update sales set ends_at = starts_at where id = ?", id);
    }

    /** Does what each node does once a second. */
    public void advance() {
        node.bean(Listings.class).advanceAll();
    }

    public String key() {
        return "sale:" + id;
    }

    public StringRedisTemplate redis() {
        return node.bean(StringRedisTemplate.class);
    }

    JdbcTemplate sql() {
        return node.bean(JdbcTemplate.class);
    }
}
