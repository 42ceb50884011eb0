package dev.numerator.sample.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.sample.Shop;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.http.MediaType;

class OrderApiTest {

    @TempDir
    Path directory;

    @Test
    void badInputIsNamedAndUsesNoNumber() {
        try (Shop shop = new Shop(directory)) {
            Map.of(
                            "{}",
                            "item",
                            "{\"item\":\" \"}",
                            "item",
                            "{\"item\":\"" + "x".repeat(201) + "\"}",
                            "200",
                            "{\"item\":",
                            "read")
                    .forEach((json, cause) -> shop.post("/api/orders", json)
                            .expectStatus()
                            .isBadRequest()
                            .expectHeader()
                            .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                            .expectBody()
                            .jsonPath("$.detail")
                            .value(String.class, detail -> assertThat(detail).contains(cause)));
            shop.get("/api/orders/1").expectStatus().isNotFound();

            expectOrder(shop, 1, "ORD-20270102-000001");
        }
    }

    @Test
    void numbersGoOnWithoutAGapAfterACleanRestart() {
        try (Shop shop = new Shop(directory)) {
            expectOrder(shop, 1, "ORD-20270102-000001");
            expectOrder(shop, 2, "ORD-20270102-000002");
            expectOrder(shop, 3, "ORD-20270102-000003");
        }
        try (Shop shop = new Shop(directory)) {
            expectOrder(shop, 4, "ORD-20270102-000004");
        }
    }

    private static void expectOrder(Shop shop, long id, String number) {
        String order = "{\"id\":" + id + ",\"number\":\"" + number + "\",\"item\":\"book\"}";
        String location = "/api/orders/" + id;
        shop.post("/api/orders", "{\"item\":\"book\"}")
                .expectStatus()
                .isCreated()
                .expectHeader()
                .location(location)
                .expectBody()
                .json(order);
        shop.get(location).expectStatus().isOk().expectBody().json(order);
    }
}
