package dev.numerator.sample.voucher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.sample.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class VoucherApiTest {

    private static final String KEY = "a-key-that-only-this-test-has";

    @Test
    void codesAreFoundAsPeopleTypeThemAndDependOnTheKey(@TempDir Path demo, @TempDir Path own, CapturedOutput log)
            throws IOException {
        String demoCode;
        try (Shop shop = new Shop(demo)) {
            demoCode = issue(shop);
        }
        try (Shop shop = new Shop(own, "VOUCHER_KEY=" + KEY)) {
            List<String> codes = Stream.generate(() -> issue(shop)).limit(10).toList();
            assertThat(codes).doesNotHaveDuplicates().doesNotContain(demoCode).allMatch(code -> code.length() == 11);
            assertThat(codes).isNotEqualTo(codes.stream().sorted().toList());
            assertThat(String.join("", codes)).contains("0", "1");

            for (String code : codes) {
                String typed = (code.substring(0, 4) + "-" + code.substring(4, 8) + " " + code.substring(8))
                        .replace('0', 'O')
                        .replace('1', 'L')
                        .toLowerCase(Locale.ROOT);
                shop.get("/api/vouchers/" + typed).expectBody().json("{\"code\":\"" + code + "\",\"cents\":500}");
                String slip = (code.startsWith("X") ? "Y" : "X") + code.substring(1);
                shop.get("/api/vouchers/" + slip).expectStatus().isBadRequest();
            }
            shop.get("/api/vouchers/" + demoCode).expectStatus().isNotFound();
            for (String json : List.of("{}", "{\"cents\":0}", "{\"cents\":9.99}", "{\"cents\":1000001}")) {
                shop.post("/api/vouchers", json).expectStatus().isBadRequest();
            }
        }
        assertThat(log.getAll()).doesNotContain(KEY);
        assertThat(Files.readString(own.resolve("shop.mv.db"), ISO_8859_1).contains(KEY))
                .isFalse();
    }

    private static String issue(Shop shop) {
        return shop.post("/api/vouchers", "{\"cents\":500}")
                .expectStatus()
                .isCreated()
                .returnResult(VoucherController.VoucherView.class)
                .getResponseBody()
                .code();
    }
}
