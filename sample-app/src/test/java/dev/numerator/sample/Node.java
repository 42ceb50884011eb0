package dev.numerator.sample;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;

/** One running node of a {@link FullShop}. The sessions that it makes hold on every node. */
public record Node(ConfigurableApplicationContext context) implements AutoCloseable {

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public Visitor admin() {
        return signedIn("admin", "ROLE_ADMIN");
    }

    /** Stores the session that signing in would, with no account and no password check. */
    public Visitor signedIn(String name, String... authorities) {
        SessionRepository<?> sessions = bean(SessionRepository.class);
        String id = store(
                sessions,
                UsernamePasswordAuthenticationToken.authenticated(
                        name, null, AuthorityUtils.createAuthorityList(authorities)));
        return new Visitor(name, Base64.getEncoder().encodeToString(id.getBytes(StandardCharsets.UTF_8)));
    }

    /** Signs in buyer-0, buyer-1 and so on, many at a time, so that they share Redis's writes to disk. */
    public List<Visitor> buyers(int count) {
        ExecutorService threads = Executors.newFixedThreadPool(64);
        try {
            List<CompletableFuture<Visitor>> buyers = IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> signedIn("buyer-" + i), threads))
                    .toList();
            return buyers.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    private static <S extends Session> String store(SessionRepository<S> sessions, Authentication caller) {
        S session = sessions.createSession();
        session.setAttribute(
                HttpSessionSecurityContextRepository.SPRING_SECURITY_CONTEXT_KEY, new SecurityContextImpl(caller));
        sessions.save(session);
        return session.getId();
    }

    @Override
    public void close() {
        context.close();
    }
}
