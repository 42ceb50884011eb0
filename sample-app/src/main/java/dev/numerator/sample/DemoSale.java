package dev.numerator.sample;

import dev.numerator.sample.account.Admin;
import java.net.HttpCookie;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import tools.jackson.databind.JsonNode;

/** Gives a shop that has never had a sale one to try. It calls the admin's routes, as an operator would. */
@Component
@Profile("full")
@ConditionalOnWebApplication
@ConditionalOnBooleanProperty(name = "shop.demo-sale", matchIfMissing = true)
class DemoSale {

    private static final int STOCK = 20;
    private static final Logger log = LoggerFactory.getLogger(DemoSale.class);

    private final Admin admin;
    private final Environment environment;

    DemoSale(Admin admin, Environment environment) {
        this.admin = admin;
        this.environment = environment;
    }

    @EventListener(ApplicationReadyEvent.class)
    void listOnFirstStart() {
        String token = UUID.randomUUID().toString();
        RestClient shop = RestClient.builder()
                .baseUrl("http://127.0.0.1:" + environment.getRequiredProperty("local.server.port"))
                .defaultCookie("XSRF-TOKEN", token)
                .defaultHeader("X-XSRF-TOKEN", token)
                .defaultHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE)
                .build();
        try {
            if (shop.get()
                    .uri("/api/sales")
                    .retrieve()
                    .requiredBody(JsonNode.class)
                    .isEmpty()) {
                list(signIn(shop));
            }
        } catch (RestClientException e) {
            log.warn("Could not list the demo sale", e);
        }
    }

    private RestClient signIn(RestClient shop) {
        String session = shop
                .post()
                .uri("/api/session")
                .body(Map.of("name", Admin.NAME, "password", admin.password()))
                .retrieve()
                .toBodilessEntity()
                .getHeaders()
                .getOrEmpty(HttpHeaders.SET_COOKIE)
                .stream()
                .flatMap(header -> HttpCookie.parse(header).stream())
                .filter(cookie -> cookie.getName().equals("SESSION"))
                .findFirst()
                .orElseThrow()
                .getValue();
        return shop.mutate().defaultCookie("SESSION", session).build();
    }

    private static void list(RestClient shop) {
        JsonNode item = shop.post()
                .uri("/api/admin/items")
                .body(Map.of("name", "Brass numbering stamp", "stock", STOCK))
                .retrieve()
                .requiredBody(JsonNode.class);
        Instant now = Instant.now();
        Map<String, Object> sale = Map.of(
                "itemId",
                item.required("id"),
                "priceCents",
                2450,
                "stock",
                STOCK,
                "limitPerBuyer",
                3,
                "startsAt",
                now,
                "endsAt",
                now.plus(Duration.ofHours(2)));
        shop.post().uri("/api/admin/sales").body(sale).retrieve().toBodilessEntity();
        shop.delete().uri("/api/session").retrieve().toBodilessEntity();
    }
}
