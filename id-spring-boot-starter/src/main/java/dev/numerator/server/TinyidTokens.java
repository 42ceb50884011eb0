package dev.numerator.server;

import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * The grants of {@code tiny_id_token}. Only digests are kept and compared, so the time of a look-up says nothing of how
 * near a guess was.
 */
final class TinyidTokens implements AutoCloseable {

    static final Duration RELOAD = Duration.ofMinutes(1);

    private static final System.Logger LOG = System.getLogger("dev.numerator.server");

    private final Supplier<Map<String, Set<String>>> table;
    private final ScheduledExecutorService timer;
    private volatile Map<String, Set<String>> namesByDigest;

    /** Throws if the first reading fails. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures and ends with the timer.
    TinyidTokens(Supplier<Map<String, Set<String>>> table, Duration period) {
        this.table = table;
        this.namesByDigest = digested(table.get());
        CustomizableThreadFactory threads = new CustomizableThreadFactory("numerator-tokens-");
        threads.setDaemon(true);
        this.timer = Executors.newSingleThreadScheduledExecutor(threads);
        timer.scheduleWithFixedDelay(this::reload, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    boolean grants(String token, String name) {
        return namesByDigest.getOrDefault(digest(token), Set.of()).contains(name);
    }

    void reload() {
        try {
            namesByDigest = digested(table.get());
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Could not reload tiny_id_token; the tokens that were read last stay in force", e);
        }
    }

    /** Does not interrupt a reading, as that would close the file of an embedded database. */
    @Override
    public void close() {
        timer.shutdown();
    }

    private static Map<String, Set<String>> digested(Map<String, Set<String>> namesByToken) {
        Map<String, Set<String>> digested = new HashMap<>();
        namesByToken.forEach((token, names) -> digested.put(digest(token), names));
        return digested;
    }

    private static String digest(String token) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
