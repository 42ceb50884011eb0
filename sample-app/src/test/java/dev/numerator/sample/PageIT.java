package dev.numerator.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import tools.jackson.databind.JsonNode;

/** Uses the page as a visitor would. With -Dscreenshot=FILE it also takes the picture for the docs. */
class PageIT {

    private static final String MARKUP = "<b>bold</b><img src=x>";

    private static Browser browser;
    private static FullShop shop;
    private static Node node;

    @BeforeAll
    static void start() {
        browser = new Browser();
        shop = FullShop.onH2();
        node = shop.start("shop.demo-sale=true");
    }

    @AfterAll
    static void stop() {
        browser.close();
        if (shop != null) {
            shop.close();
        }
    }

    @Test
    void aVisitorOrdersBuysAndShortens() throws IOException {
        browser.open(node.port());
        order("Fountain pen");
        browser.click("#sale-list button");
        browser.see("#sales .error", "Sign in first.");
        register("ada");

        browser.see("#sale-list", "20 of 20 left");
        String countdown = browser.see("#sale-list .countdown", "Ends in 01:5");
        JsonNode sale = Visitor.ANONYMOUS.get(node.port(), "/api/sales").json().get(0);
        String wish = "{\"quantity\":3,\"code\":" + sale.get("code") + "}";
        node.buyers(2)
                .forEach(buyer -> buyer.post(
                                node.port(), "/api/sales/" + sale.get("id").asString() + "/purchases", wish)
                        .expect(202));
        browser.see("#sale-list", "14 of 20 left");

        RabbitListenerEndpointRegistry listeners = node.bean(RabbitListenerEndpointRegistry.class);
        listeners.stop();
        browser.type("#sale-list input", "2");
        browser.click("#sale-list button");
        browser.see("#purchase-list .state", "preparing");
        listeners.start();
        browser.see("#purchase-list .state", "payable");
        browser.see("#sale-list", "12 of 20 left");
        assertThat(browser.see("#sale-list .countdown", "Ends in")).isLessThan(countdown);

        shorten("https://example.com/catalogue/2027/spring?ref=newsletter", "Spring catalogue");
        String picture = System.getProperty("screenshot");
        if (picture != null) {
            browser.photograph(Path.of(picture));
        }

        pay(MARKUP);
        browser.click("#sale-list button");
        browser.see("#sales .error", "already bought");
        shorten("https://example.com/", MARKUP);

        node.admin().post(node.port(), "/api/admin/sales", upcomingSale()).expect(201);
        browser.open(node.port());
        browser.see("#who", "ada");
        browser.see("#purchase-list", MARKUP);
        browser.see("#link-list", MARKUP);
        browser.see("#sale-list", MARKUP);
        browser.see("#sale-list", "Starts in 00:");
        order(MARKUP);
        assertThat(browser.shows("main b, main img")).isFalse();

        browser.click("#sign-out button");
        browser.see("#sign-in", "Sign in");
        assertThat(browser.shows("#purchase-list li, #link-list li")).isFalse();
    }

    @Test
    void withoutTheProfileThePageSaysHowToTurnOnTheRest(@TempDir Path directory) {
        try (Shop plain = new Shop(directory)) {
            browser.open(plain.port());
            browser.see("#more", "-Dspring-boot.run.profiles=full");
            assertThat(browser.shows("#sales, #links, #account")).isFalse();
            order("Notebook");
            for (int port : List.of(plain.port(), node.port())) {
                assertThat(Visitor.ANONYMOUS.get(port, "/").header("Content-Security-Policy"))
                        .startsWith("default-src 'self'");
            }
        }
    }

    private static void order(String item) {
        browser.type("#place-order input", item);
        browser.click("#place-order button");
        assertThat(browser.see("#order-list li", item)).containsPattern("ORD-\\d{8}-\\d{6}");
        browser.click("#order-list button");
        browser.see("#order-list li", "INV-web-");
    }

    private static void register(String name) {
        browser.type("#sign-in [name=account]", name);
        browser.type("#sign-in [name=password]", "long enough");
        browser.click("#sign-in button");
        browser.see("#account .error", "wrong");
        browser.click("#sign-in [name=register]");
        browser.see("#who", name);
    }

    private static void pay(String address) {
        String number = browser.see("#purchase-list code", "");
        assertThat(number).matches("\\d{36}");
        browser.type("#purchase-list input", address);
        browser.click("#purchase-list button");
        browser.see("#purchase-list .state", "paid");
        Reply order = node.signedIn("ada").get(node.port(), "/api/purchases/" + number);
        assertThat(order.text("status")).isEqualTo("PAID");
        assertThat(order.text("address")).isEqualTo(address);
    }

    private static void shorten(String url, String title) {
        browser.type("#shorten [name=url]", url);
        browser.type("#shorten [name=caption]", title);
        browser.click("#shorten button");
        browser.see("#link-list li", title);
        String shown = browser.see("#link-list code", "/s/");
        String path = shown.substring(shown.indexOf("/s/"));
        await().until(() -> url.equals(Visitor.ANONYMOUS.get(node.port(), path).header("Location")));
    }

    private static String upcomingSale() {
        JsonNode item = node.admin()
                .post(node.port(), "/api/admin/items", "{\"name\":\"" + MARKUP + "\",\"stock\":1}")
                .expect(201)
                .json();
        Instant start = Instant.now().plus(Duration.ofMinutes(30));
        return """
                {"itemId":%s,"priceCents":100,"stock":1,"limitPerBuyer":1,"startsAt":"%s","endsAt":"%s"}""".formatted(item.get("id"), start, start.plusSeconds(60));
    }
}
