package dev.numerator.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A loopback relay in front of the database, which adds latency, makes outages and counts statements.
 *
 * <p>Each byte of a request leaves one delay after it came. So a long request is delayed once, as on a network.
 */
public final class SlowLink implements AutoCloseable {

    private enum State {
        UP,
        FROZEN,
        REFUSING
    }

    /** What one read returned, which is nothing at the end of the stream. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Chunk(byte[] bytes, long due) {}

    private static final int BACKLOG = 1_000;
    private static final long NO_ANSWER = Long.MIN_VALUE;

    private final ServerSocket listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
    private final String direct;
    private final @Nullable Dbms counted;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong statements = new AtomicLong();
    private final AtomicLong firstAnswer = new AtomicLong(NO_ANSWER);
    private volatile Duration delay;
    private volatile State state = State.UP;

    public SlowLink(String jdbcUrl, Duration delay) throws IOException {
        this(jdbcUrl, delay, null);
    }

    private SlowLink(String jdbcUrl, Duration delay, @Nullable Dbms counted) throws IOException {
        this.direct = jdbcUrl;
        this.delay = delay;
        this.counted = counted;
        inBackground(this::accept);
    }

    /** A link that knows its {@link #statements}. Its {@link #url} turns encryption off. */
    public static SlowLink counting(String jdbcUrl, Dbms dbms) throws IOException {
        String url = jdbcUrl + (jdbcUrl.contains("?") ? "&" : "?") + StatementScanner.plainText(dbms);
        return new SlowLink(url, Duration.ZERO, dbms);
    }

    public String url() {
        return direct.replaceFirst(
                "//[^/]+", "//" + listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort());
    }

    public void delay(Duration delay) {
        this.delay = delay;
    }

    /** Holds all bytes until {@link #restore}, as a network that has gone silent. */
    public void freeze() {
        state = State.FROZEN;
    }

    /** Breaks all connections, and each new one until {@link #restore}, as a database that has crashed. */
    public void refuse() {
        state = State.REFUSING;
        sockets.forEach(this::drop);
    }

    public void restore() {
        firstAnswer.set(NO_ANSWER);
        state = State.UP;
    }

    /** The {@link System#nanoTime} of the database's first byte since {@link #restore}, which may be part of a login. */
    public long firstAnswer() {
        Await.until("the database answers", () -> firstAnswer.get() != NO_ANSWER);
        return firstAnswer.get();
    }

    public long statements() {
        checkState(counted != null, "This link does not count");
        return statements.get();
    }

    private void accept() throws IOException {
        URI database = URI.create(direct.substring("jdbc:".length()));
        while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            if (state == State.REFUSING) {
                drop(client);
            } else {
                inBackground(() -> connect(client, database));
            }
        }
    }

    private void connect(Socket client, URI database) throws IOException, InterruptedException {
        try (client;
                Socket server = new Socket(database.getHost(), database.getPort())) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            BlockingQueue<Chunk> requests = new LinkedBlockingQueue<>();
            inBackground(() -> readRequests(client, requests));
            inBackground(() -> relayAnswers(server, client));
            for (Chunk chunk = requests.take(); chunk.bytes.length > 0; chunk = requests.take()) {
                Await.nanoTime(chunk.due);
                awaitThaw();
                server.getOutputStream().write(chunk.bytes);
            }
        } finally {
            sockets.remove(client);
        }
    }

    private void readRequests(Socket client, BlockingQueue<Chunk> requests) throws IOException {
        StatementScanner scanner = counted == null ? null : new StatementScanner(counted);
        byte[] buffer = new byte[65_536];
        try {
            for (int count; (count = client.getInputStream().read(buffer)) >= 0; ) {
                byte[] bytes = Arrays.copyOf(buffer, count);
                if (scanner != null) {
                    statements.addAndGet(scanner.scan(bytes));
                }
                requests.add(new Chunk(bytes, System.nanoTime() + delay.toNanos()));
            }
        } finally {
            requests.add(new Chunk(new byte[0], 0));
        }
    }

    private void relayAnswers(Socket server, Socket client) throws IOException, InterruptedException {
        try (client) {
            byte[] buffer = new byte[65_536];
            for (int count; (count = server.getInputStream().read(buffer)) >= 0; ) {
                awaitThaw();
                firstAnswer.compareAndSet(NO_ANSWER, System.nanoTime());
                client.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    private void awaitThaw() throws InterruptedException {
        while (state == State.FROZEN) {
            Thread.sleep(5);
        }
    }

    private void drop(Socket client) {
        sockets.remove(client);
        try {
            client.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface SocketWork {
        void run() throws IOException, InterruptedException;
    }

    private static void inBackground(SocketWork work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException e) {
                        // A socket was closed, and the driver reports that if it matters.
                    }
                },
                "slow-link");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        refuse();
    }
}
