package dev.numerator.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A TCP proxy between two ports of the loopback interface, which fails on demand. */
public final class FaultProxy implements AutoCloseable {

    /** What becomes of traffic. */
    public enum Mode {
        HEALTHY,
        /** Connections are closed, and new ones refused. */
        REFUSED,
        /** Connections are accepted, and all bytes are held until the mode changes. */
        FROZEN,
        /** Bytes vanish. A connection that has lost some stays silent for good, and its client is never told. */
        BLACK_HOLE
    }

    /** Where a request loses its connection. */
    public enum Cut {
        NONE,
        /** The server never gets the request. */
        BEFORE,
        /** The server carries it out, and the client never gets the answer. */
        AFTER
    }

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final int target;
    private final int port;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final Map<Cut, Integer> cuts = new ConcurrentHashMap<>();
    private volatile Function<String, Cut> rule = request -> Cut.NONE;
    private volatile Mode mode = Mode.HEALTHY;
    private Closeable portHolder;
    private Thread acceptor;

    /** Stands in front of the server on this loopback port. */
    public FaultProxy(int target) throws IOException {
        this.target = target;
        this.port = listen(0);
    }

    /** Stands in front of a database's server. */
    public static FaultProxy before(TestDatabase database) throws IOException {
        return new FaultProxy(
                URI.create(database.url().substring("jdbc:".length())).getPort());
    }

    public int port() {
        return port;
    }

    /** The URL, with the proxy in place of its host and port. */
    public String reroute(String url) {
        return url.replaceFirst("//[^/]+", "//" + LOOPBACK.getHostAddress() + ":" + port);
    }

    public void set(Mode next) throws IOException, InterruptedException {
        Mode previous = mode;
        if (previous == Mode.REFUSED) {
            portHolder.close();
            announce(next);
            listen(port);
        }
        if (next == Mode.REFUSED) {
            portHolder.close();
            acceptor.join();
            links.forEach(Link::close);
            // Bound but not listening: it refuses, and nobody else takes the port.
            Socket holder = new Socket();
            holder.setReuseAddress(true);
            holder.bind(new InetSocketAddress(LOOPBACK, port));
            portHolder = holder;
        }
        announce(next);
    }

    /** Has the rule judge all that clients send, read as ISO 8859-1. */
    public void cut(Function<String, Cut> rule) {
        this.rule = rule;
    }

    /** How many connections have been cut there. */
    public int cuts(Cut where) {
        return cuts.getOrDefault(where, 0);
    }

    @Override
    public void close() throws IOException {
        portHolder.close();
        links.forEach(Link::close);
        announce(Mode.REFUSED);
    }

    private synchronized void announce(Mode next) {
        mode = next;
        notifyAll();
    }

    private synchronized void waitOut(Mode fault) throws InterruptedException {
        while (mode == fault) {
            wait();
        }
    }

    private int listen(int on) throws IOException {
        ServerSocket listener = new ServerSocket();
        listener.setReuseAddress(true);
        listener.bind(new InetSocketAddress(LOOPBACK, on));
        portHolder = listener;
        acceptor = spawn(() -> {
            while (!listener.isClosed()) {
                try {
                    new Link(listener.accept()).open();
                } catch (IOException e) {
                    // The listener was closed, or the server is down and the client has been dropped.
                }
            }
        });
        return listener.getLocalPort();
    }

    private static Thread spawn(Runnable task) {
        Thread thread = new Thread(task, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private final class Link {

        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;
        private volatile boolean cutAtAnswer;

        Link(Socket client) {
            this.client = client;
        }

        void open() throws IOException {
            links.add(this);
            try {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                server.connect(new InetSocketAddress(LOOPBACK, target));
            } catch (IOException e) {
                close();
                throw e;
            }
            spawn(() -> relay(true));
            spawn(() -> relay(false));
        }

        private void relay(boolean requests) {
            try {
                copy(requests);
                waitOut(Mode.FROZEN);
                silent |= mode == Mode.BLACK_HOLE;
                waitOut(Mode.BLACK_HOLE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            if (requests || !silent) {
                close();
            }
        }

        private void copy(boolean requests) throws InterruptedException {
            Socket from = requests ? client : server;
            Socket to = requests ? server : client;
            byte[] buffer = new byte[16_384];
            try {
                for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                    waitOut(Mode.FROZEN);
                    if (silent || mode == Mode.BLACK_HOLE) {
                        silent = true;
                        continue;
                    }
                    Cut cut = requests
                            ? rule.apply(new String(buffer, 0, length, StandardCharsets.ISO_8859_1))
                            : cutAtAnswer ? Cut.AFTER : Cut.NONE;
                    if (requests && cut == Cut.AFTER) {
                        cutAtAnswer = true;
                    } else if (cut != Cut.NONE) {
                        cuts.merge(cut, 1, Integer::sum);
                        return;
                    }
                    to.getOutputStream().write(buffer, 0, length);
                }
            } catch (IOException e) {
                // One side has gone, which ends the link like an orderly close.
            }
        }

        void close() {
            links.remove(this);
            try {
                client.close();
                server.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
