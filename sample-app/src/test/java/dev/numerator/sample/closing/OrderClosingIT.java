package dev.numerator.sample.closing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.numerator.sample.FullShop;
import dev.numerator.sample.Node;
import dev.numerator.sample.Reply;
import dev.numerator.sample.Visitor;
import dev.numerator.sample.messaging.Publisher;
import dev.numerator.sample.sale.OrderCreated;
import dev.numerator.sample.sale.SaleFixture;
import dev.numerator.sample.sale.SaleOrders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.context.SmartLifecycle;

/** Orders with a payment window of one second. Closing can be held back, so that no test depends on being quick. */
@ParameterizedClass
@ValueSource(strings = {"H2", "MySQL"})
class OrderClosingIT {

    private static final String PARKED = "/api/admin/parked";

    private static FullShop shop;
    private static Node node;
    private static List<Visitor> buyers;

    @Parameter
    String database;

    @BeforeParameterizedClassInvocation
    static void start(String database) {
        shop = database.equals("H2") ? FullShop.onH2() : FullShop.onMySql();
        node = shop.start("shop.sale.payment-window=1s", "spring.rabbitmq.listener.simple.retry.initial-interval=5ms");
        buyers = node.buyers(20);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        shop.close();
    }

    @Test
    void closesUnpaidOrdersOnceAndPaidOnesNever() {
        SaleFixture sale = SaleFixture.open(node, 3);
        closer().stop();
        String paid = addressed(sale, buyers.get(0), 1);
        pay(buyers.get(0), paid).expect(200);
        String unpaid = addressed(sale, buyers.get(1), 2);
        assertThat(sale.left()).isZero();
        closer().start();
        await().atMost(SaleFixture.PATIENCE).until(() -> sale.left() == 2);

        // Repeats of every message. They are ahead of the next order's own in each queue.
        Publisher publisher = node.bean(Publisher.class);
        Map<String, Object> purchase = Map.of(
                "number", unpaid, "saleId", sale.id(), "buyer", buyers.get(1).name(), "quantity", 2);
        publisher.publish(OrderCreated.EXCHANGE, "purchase.accepted", Map.of("purchases", List.of(purchase, purchase)));
        publisher.publishAll(
                OrderCreated.EXCHANGE,
                ClosingConfiguration.DUE,
                List.of(new OrderCreated(paid), new OrderCreated(unpaid)));
        String resold = sale.order(buyers.get(2), 2);
        await().atMost(SaleFixture.PATIENCE)
                .until(() -> sale.status(buyers.get(2), resold).equals("CLOSED") && sale.left() >= 2);

        assertThat(sale.status(buyers.get(0), paid)).isEqualTo("PAID");
        assertThat(pay(buyers.get(1), unpaid).expect(409).body()).contains("closed");
        assertThat(sale.left()).isEqualTo(2);
        assertThat(sale.sold()).isEqualTo(1);
        assertThat(node.admin().get(node.port(), PARKED).json()).isEmpty();
    }

    @Test
    void letsExactlyOneOfPaymentAndClosingWin() {
        SaleFixture sale = SaleFixture.open(node, buyers.size());
        closer().stop();
        List<String> numbers = buyers.stream()
                .map(buyer -> sale.buy(buyer, node.port(), 1).text("number"))
                .toList();
        await().atMost(SaleFixture.PATIENCE).until(() -> sale.sold() == buyers.size());
        int paid = 0;
        for (int i = 0; i < buyers.size(); i++) {
            Visitor buyer = buyers.get(i);
            String number = address(buyer, numbers.get(i));
            CompletableFuture<Reply> payment = CompletableFuture.supplyAsync(() -> pay(buyer, number));
            // Ever later, so that some closings meet the payment's update.
            LockSupport.parkNanos(i * 500_000L);
            node.bean(SaleOrders.class).closeIfUnpaid(number);
            boolean won = payment.join().status() == 200;
            assertThat(payment.join().status()).isIn(200, 409);
            assertThat(sale.status(buyer, number)).isEqualTo(won ? "PAID" : "CLOSED");
            paid += won ? 1 : 0;
        }
        closer().start();
        assertThat(sale.sold()).isEqualTo(paid);
        assertThat(sale.left()).isEqualTo(buyers.size() - paid);
    }

    @Test
    void parksAClosingThatFailsAfterItsCommitAndFinishesItWhenSentAgain() {
        SaleFixture sale = SaleFixture.open(node, 2);
        Visitor admin = node.admin();
        closer().stop();
        String number = sale.order(buyers.get(0), 2);
        // A key of the wrong type makes Redis refuse the stock.
        sale.redis().rename(sale.key(), "aside");
        sale.redis().opsForValue().set(sale.key(), "not a hash");
        closer().start();
        await().atMost(SaleFixture.PATIENCE)
                .until(() -> admin.get(node.port(), PARKED).body().contains(number));
        sale.redis().rename("aside", sale.key());
        assertThat(sale.status(buyers.get(0), number)).isEqualTo("CLOSED");
        assertThat(sale.left()).isZero();

        admin.post(node.port(), PARKED + "/resend", "").expect(200);
        await().atMost(SaleFixture.PATIENCE).until(() -> sale.left() == 2);
        assertThat(sale.sold()).isZero();
        assertThat(admin.get(node.port(), PARKED).json()).isEmpty();
    }

    @Test
    void returnsStockToTheItemAfterTheSaleAndItsKeysAreGone() {
        SaleFixture sale = SaleFixture.open(node, 5);
        closer().stop();
        String number = sale.order(buyers.get(0), 2);
        sale.end();
        sale.advance();
        assertThat(sale.itemStock()).isEqualTo(SaleFixture.SPARE + 3);
        sale.redis().delete(List.of(sale.key(), sale.key() + ":buyers"));
        closer().start();
        await().atMost(SaleFixture.PATIENCE).until(() -> sale.sold() == 0);
        node.bean(SaleOrders.class).closeIfUnpaid(number);
        sale.advance();

        assertThat(sale.itemStock()).isEqualTo(SaleFixture.SPARE + 5);
        assertThat(sale.redis().hasKey(sale.key())).isFalse();
    }

    private static SmartLifecycle closer() {
        return node.bean(RabbitListenerEndpointRegistry.class).getListenerContainer(ClosingConfiguration.QUEUE);
    }

    private static String addressed(SaleFixture sale, Visitor buyer, int quantity) {
        return address(buyer, sale.order(buyer, quantity));
    }

    private static String address(Visitor buyer, String number) {
        buyer.send(node.port(), "PUT", "/api/purchases/" + number + "/address", "{\"address\":\"1 High Street\"}")
                .expect(200);
        return number;
    }

    private static Reply pay(Visitor buyer, String number) {
        return buyer.post(node.port(), "/api/purchases/" + number + "/payment", "");
    }
}
