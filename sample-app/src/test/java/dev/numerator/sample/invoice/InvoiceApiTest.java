package dev.numerator.sample.invoice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.sample.Shop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

class InvoiceApiTest {

    @Test
    void eachOrderIsInvoicedOnceAndEachShopsNumbersHaveNoGap(@TempDir Path directory) throws Exception {
        try (Shop shop = new Shop(directory)) {
            for (int i = 0; i < 7; i++) {
                shop.post("/api/orders", "{\"item\":\"book\"}").expectStatus().isCreated();
            }
            expectInvoice(shop, 1, "north", "INV-north-2027-00001");
            expectInvoice(shop, 2, "south", "INV-south-2027-00001");

            expectProblem(invoice(shop, 1, "south"), 409, "INV-north-2027-00001");
            expectProblem(invoice(shop, 99, "south"), 404, "no order 99");
            expectProblem(invoice(shop, 3, "South/1"), 400, "shop");
            expectProblem(shop.post("/api/invoices", "{\"shop\":\"south\"}"), 400, "orderId");
            expectProblem(shop.get("/api/invoices/INV-south-2027-00002"), 404, "no such invoice");

            assertThat(raceToInvoiceOrders3To6(shop))
                    .filteredOn(status -> status != 409)
                    .containsExactly(201, 201, 201, 201);
            expectInvoice(shop, 7, "south", "INV-south-2027-00006");
        }
    }

    private static List<Integer> raceToInvoiceOrders3To6(Shop shop) throws Exception {
        List<Callable<Integer>> requests = IntStream.range(0, 12)
                .<Callable<Integer>>mapToObj(i -> () -> invoice(shop, 3 + i / 3, "south")
                        .returnResult(String.class)
                        .getStatus()
                        .value())
                .toList();
        ExecutorService clients = Executors.newFixedThreadPool(6);
        try {
            List<Integer> statuses = new ArrayList<>();
            for (Future<Integer> status : clients.invokeAll(requests)) {
                statuses.add(status.get());
            }
            return statuses;
        } finally {
            clients.shutdown();
        }
    }

    private static ResponseSpec invoice(Shop shop, long order, String name) {
        return shop.post("/api/invoices", "{\"orderId\":" + order + ",\"shop\":\"" + name + "\"}");
    }

    private static void expectInvoice(Shop shop, long order, String name, String number) {
        String location = "/api/invoices/" + number;
        invoice(shop, order, name).expectStatus().isCreated().expectHeader().location(location);
        shop.get(location)
                .expectBody()
                .json("{\"number\":\"" + number + "\",\"shop\":\"" + name + "\",\"orderId\":" + order + "}");
    }

    private static void expectProblem(ResponseSpec response, int status, String cause) {
        response.expectStatus()
                .isEqualTo(status)
                .expectBody()
                .jsonPath("$.detail")
                .value(String.class, detail -> assertThat(detail).contains(cause));
    }
}
