package dev.numerator.client;

import dev.numerator.SequenceException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.connection.Failover;
import dev.numerator.store.StoreLifecycle;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls the first id server that answers. Each gets an equal share of the timeout, so the last one is reached in time
 * even if all others are frozen. A reply that is late or malformed is dropped.
 *
 * <p>Connections are kept between calls only from {@link #start} to {@link #stop}.
 */
final class Servers implements StoreLifecycle {

    static final String URLS = "numerator.client.urls";
    static final String TOKEN = "numerator.client.token";

    /** In bytes, for each line. */
    private static final int LONGEST_REPLY = 4096;

    /** The least that a server gets at start-up, when classes load and connections open, and no caller is waiting. */
    private static final long START_UP_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A call, whichever server gets it. Its errors name the sequence, if it is about one. */
    record Request(
            String route, @Nullable String name, String mediaType, String body, int replyLines, boolean atStartUp) {}

    private final List<String> urls;
    private final String token;
    private final Failover failover;
    private final long timeoutNanos;

    /** Each call holds the read lock, so that {@link #stop} can wait for it. */
    private final ReadWriteLock calls = new ReentrantReadWriteLock();

    private volatile @Nullable HttpPool shared;
    private volatile boolean closed;

    Servers(List<String> urls, String token, Duration timeout) {
        this.urls = urls;
        this.token = token;
        this.failover = new Failover(urls.size());
        this.timeoutNanos = timeout.toNanos();
    }

    /** The reader throws {@link IllegalArgumentException} for a reply that cannot be right. */
    <T> T call(String route, Form request, Function<Form, T> reader) {
        return call(route, request, false, reader);
    }

    <T> T call(String route, Form form, boolean atStartUp, Function<Form, T> reader) {
        String name = form.has("name") ? form.text("name") : null;
        Request request = new Request(route, name, Form.MEDIA_TYPE, form.encode(), 1, atStartUp);
        return send(request, reply -> reader.apply(reply.form(name)));
    }

    /** Nobody comes after the last server, so it gets the whole timeout. Its answer tells a locked row from an outage. */
    <T> T send(Request request, Function<ServerReply, T> reader) {
        AtomicInteger untried = new AtomicInteger(urls.size());
        return withPool(pool -> failover.call(i -> {
            long share = untried.decrementAndGet() == 0 ? timeoutNanos : timeoutNanos / urls.size();
            Duration patience = Duration.ofNanos(Math.max(share, request.atStartUp ? START_UP_NANOS : 0));
            return attempt(pool.client(), urls.get(i), request, patience, reader);
        }));
    }

    long timeoutNanos() {
        return timeoutNanos;
    }

    private <T> T attempt(
            HttpClient http, String server, Request request, Duration patience, Function<ServerReply, T> reader) {
        String name = request.name;
        int longest = LONGEST_REPLY * request.replyLines;
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> exchange = http.sendAsync(
                HttpRequest.newBuilder(URI.create(server + Protocol.ROOT + request.route))
                        .timeout(patience)
                        .header("Authorization", "Bearer " + token)
                        .header("Content-Type", request.mediaType + ";charset=UTF-8")
                        .header(Protocol.WAIT_HEADER, Long.toString(patience.toMillis() * 3 / 4))
                        .POST(HttpRequest.BodyPublishers.ofString(request.body))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk ->
                        chunk.ifPresent(bytes -> body.write(bytes, 0, Math.min(bytes.length, longest - body.size())))));
        try {
            // The request's own timeout covers only the headers, so the wait for the body needs this one.
            HttpResponse<Void> response = exchange.get(patience.toNanos(), TimeUnit.NANOSECONDS);
            String text = body.toString(StandardCharsets.UTF_8);
            return reader.apply(new ServerReply(server, response.statusCode(), response.headers(), text));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw dropped(server, name, e);
        } catch (TimeoutException e) {
            throw failure(server, name, "did not answer within " + patience.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw failure(server, name, "did not answer: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(server, name, "had not answered when the call was interrupted", e);
        } finally {
            exchange.cancel(true);
        }
    }

    static SequenceUnavailableException dropped(String server, @Nullable String name, RuntimeException reason) {
        return failure(server, name, "sent a reply that was dropped: " + reason.getMessage(), reason);
    }

    static SequenceUnavailableException failure(
            String server, @Nullable String name, String problem, @Nullable Throwable cause) {
        return new SequenceUnavailableException(name, "the id server " + server + " " + problem + ".", cause);
    }

    private <T> T withPool(Function<HttpPool, T> call) {
        if (closed) {
            throw new SequenceException(null, "The store is closed.");
        }
        calls.readLock().lock();
        try {
            HttpPool kept = shared;
            if (kept != null) {
                return call.apply(kept);
            }
            try (HttpPool own = new HttpPool()) {
                return call.apply(own);
            }
        } finally {
            calls.readLock().unlock();
        }
    }

    @Override
    public synchronized void start() {
        if (shared == null && !closed) {
            shared = new HttpPool();
        }
    }

    @Override
    public synchronized void stop() {
        try (HttpPool kept = shared) {
            shared = null;
            if (kept != null && calls.writeLock().tryLock(1, TimeUnit.SECONDS)) {
                calls.writeLock().unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        stop();
    }
}
