package dev.numerator.sample.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.numerator.sample.FullShop;
import dev.numerator.sample.Node;
import dev.numerator.sample.Reply;
import dev.numerator.sample.Visitor;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The routes, on H2. No redirect is followed. */
class LinkApiIT {

    private static final String LINKS = "/api/links";
    private static final String URL = "https://example.com/a";
    private static final MovableClock clock = new MovableClock();

    private static FullShop shop;
    private static Node node;
    private static int port;

    @BeforeAll
    static void start() {
        shop = FullShop.onH2();
        node = shop.start(context -> context.registerBean(Clock.class, () -> clock), "shop.links.quota=3");
        port = node.port();
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void onlyTheOwnerEditsAndDeletes() {
        Visitor ada = node.signedIn("ada");
        Visitor bob = node.signedIn("bob");
        String title = "<b>'); 短🔗";
        Reply created = create(ada, Map.of("url", " https://example.com/é?q=%0d%0a ", "title", title))
                .expect(201);
        String code = created.text("code");
        assertThat(created.text("shortUrl")).isEqualTo("http://127.0.0.1:" + port + "/s/" + code);
        await().until(() ->
                follow(code).status() == 302 && ada.get(port, LINKS).json().size() == 1);
        assertThat(follow(code).header("Location")).isEqualTo("https://example.com/%C3%A9?q=%0d%0a");
        assertThat(ada.get(port, LINKS).json().get(0).get("title").asString()).isEqualTo(title);
        assertThat(bob.get(port, LINKS).json()).isEmpty();

        String group = ada.post(port, LINKS + "/groups", "{\"name\":\"Work\"}")
                .expect(201)
                .text("id");
        create(bob, Map.of("url", URL, "groupId", group)).expect(404);
        bob.get(port, LINKS + "?groupId=" + group).expect(404);
        String path = LINKS + "/" + code;
        bob.send(port, "PUT", path, json(Map.of("url", URL))).expect(404);
        bob.send(port, "DELETE", path, "").expect(404);

        ada.send(port, "PUT", path, json(Map.of("url", URL, "groupId", group))).expect(200);
        await().until(() -> URL.equals(follow(code).header("Location"))
                && ada.get(port, LINKS + "?groupId=" + group).json().size() == 1);
        ada.send(port, "DELETE", path, "").expect(204);
        ada.send(port, "PUT", path, json(Map.of("url", URL))).expect(404);
        await().until(() -> follow(code).status() == 410
                && ada.get(port, LINKS + "?groupId=" + group).json().isEmpty());
        assertThat(ada.get(port, LINKS).json()).isEmpty();
    }

    @Test
    void anOlderStateChangesNothing() {
        Links links = node.bean(Links.class);
        LinksByCode side = node.bean(LinksByCode.class);
        List<Link> created = IntStream.range(0, 12)
                .mapToObj(i -> links.create("late-" + i, new LinkRequest(URL + i, null, null, null, null, null)))
                .toList();
        List<Link> edited = created.stream()
                .map(link -> links.edit(
                        link.account(), link.code(), new LinkRequest(URL + link.code(), null, null, null, null, null)))
                .toList();
        side.apply(new Changes(created));
        side.apply(new Changes(edited));
        side.apply(new Changes(created));
        edited.forEach(link -> assertThat(side.find(link.code())).contains(link));
    }

    @Test
    void anExpiredLinkDoesNotRedirect() {
        Instant expiry = clock.instant().plusSeconds(60);
        String code = create(node.signedIn("carol"), Map.of("url", URL, "expiresAt", expiry))
                .expect(201)
                .text("code");
        await().until(() -> follow(code).status() == 302);
        clock.now = expiry;
        assertThat(follow(code).expect(410).header("Location")).isNull();
        follow("unknown").expect(404);
    }

    @Test
    void aRepeatedRequestTakesNoQuota() {
        Visitor dan = node.signedIn("dan");
        Map<String, Object> request = Map.of("url", URL, "idempotencyKey", "k");
        String first = create(dan, request).expect(201).body();
        assertThat(create(dan, request).expect(201).body()).isEqualTo(first);
        assertThat(create(dan, Map.of("url", URL + "b", "idempotencyKey", "k"))
                        .expect(409)
                        .text("detail"))
                .contains("different");
        create(dan, Map.of("url", URL)).expect(201);
        create(dan, Map.of("url", URL)).expect(201);
        assertThat(create(dan, Map.of("url", URL)).expect(409).text("detail")).contains("quota");
        assertThat(create(dan, request).expect(201).body()).isEqualTo(first);
        assertThat(dan.get(port, LINKS + "/quota").text("used")).isEqualTo("3");
    }

    @Test
    void badInputIsRefusedByNameAndTakesNoQuota() {
        Visitor eve = node.signedIn("eve");
        for (String url : List.of(
                "",
                "javascript:alert(1)",
                "ftp://example.com",
                "//example.com",
                "https:///a",
                "https://name@example.com",
                URL + "\r\nX: y",
                URL + " b",
                URL + "a".repeat(2048),
                URL + "é".repeat(400))) {
            assertThat(create(eve, Map.of("url", url)).expect(400).text("detail"))
                    .startsWith("url:");
        }
        Map.of(
                        "title",
                        "t".repeat(201),
                        "domain",
                        "example.org",
                        "expiresAt",
                        "2001-01-01T00:00:00Z",
                        "idempotencyKey",
                        "")
                .forEach((field, value) -> assertThat(create(eve, Map.of("url", URL, field, value))
                                .expect(400)
                                .text("detail"))
                        .startsWith(field));
        assertThat(eve.get(port, LINKS + "/quota").text("used")).isEqualTo("0");
    }

    private static Reply create(Visitor owner, Map<String, Object> request) {
        return owner.post(port, LINKS, json(request));
    }

    private static Reply follow(String code) {
        return Visitor.ANONYMOUS.get(port, "/s/" + code);
    }

    private static String json(Map<String, Object> fields) {
        return JsonMapper.shared().writeValueAsString(fields);
    }

    private static final class MovableClock extends Clock {

        volatile Instant now = Instant.now();

        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return this;
        }
    }
}
