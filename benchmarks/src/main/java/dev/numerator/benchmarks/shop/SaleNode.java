package dev.numerator.benchmarks.shop;

import dev.numerator.sample.SampleApplication;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.amqp.core.AmqpAdmin;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/**
 * The sample with its own settings, on H2 in memory. Its listeners are off, as both designs end when the broker has the
 * purchase.
 */
final class SaleNode implements AutoCloseable {

    static final int STOCK = 10_000_000;

    private static final String CSRF = UUID.randomUUID().toString();

    final ConfigurableApplicationContext context = new SpringApplicationBuilder(SampleApplication.class)
            .run(
                    "--spring.config.location="
                            + SampleApplication.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation(),
                    "--spring.profiles.active=full",
                    "--spring.main.banner-mode=off",
                    "--spring.datasource.url=jdbc:h2:mem:sale;DB_CLOSE_DELAY=-1",
                    "--spring.rabbitmq.listener.simple.auto-startup=false",
                    "--server.port=0",
                    "--shop.admin-password=" + UUID.randomUUID(),
                    "--shop.sale.keep-keys=1m");
    final String root = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");

    private final RestClient admin = RestClient.builder()
            .baseUrl(root)
            .defaultHeader("Cookie", cookies("admin", "ROLE_ADMIN"))
            .defaultHeader("X-XSRF-TOKEN", CSRF)
            .build();

    static String csrfToken() {
        return CSRF;
    }

    OpenSale list() {
        JsonNode item = post("/api/admin/items", Map.of("name", "Kettle", "stock", STOCK));
        Instant start = Instant.now().minusSeconds(1);
        JsonNode sale = post(
                "/api/admin/sales",
                Map.of(
                        "itemId",
                        item.required("id"),
                        "priceCents",
                        990,
                        "stock",
                        STOCK,
                        "limitPerBuyer",
                        1,
                        "startsAt",
                        start,
                        "endsAt",
                        start.plusSeconds(600)));
        return new OpenSale(sale.required("id").asLong(), sale.required("code").asString());
    }

    /** Stores a signed-in session, and returns the Cookie header for it. */
    String cookies(String name, String... roles) {
        SessionRepository<?> sessions = context.getBean(SessionRepository.class);
        String id = signIn(sessions, name, roles);
        return "XSRF-TOKEN=" + CSRF + "; SESSION="
                + Base64.getEncoder().encodeToString(id.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns once the broker has confirmed every accepted purchase. */
    void awaitRelay() throws InterruptedException {
        var streams = context.getBean(StringRedisTemplate.class).opsForStream();
        Instant deadline = Instant.now().plusSeconds(30);
        while (!Objects.equals(streams.size("sale:accepted"), 0L)) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("The relay has not caught up");
            }
            Thread.sleep(2);
        }
    }

    private JsonNode post(String path, Map<String, Object> body) {
        return Objects.requireNonNull(admin.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .retrieve()
                .body(JsonNode.class));
    }

    private static <S extends Session> String signIn(SessionRepository<S> sessions, String name, String... roles) {
        var caller = UsernamePasswordAuthenticationToken.authenticated(
                name, null, AuthorityUtils.createAuthorityList(roles));
        S session = sessions.createSession();
        session.setAttribute("SPRING_SECURITY_CONTEXT", new SecurityContextImpl(caller));
        sessions.save(session);
        return session.getId();
    }

    @Override
    public void close() {
        context.getBean(AmqpAdmin.class).purgeQueue("sale.purchases");
        context.close();
    }

    record OpenSale(long id, String code) {}
}
