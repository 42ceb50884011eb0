package dev.numerator.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;

/** A loopback relay in front of the database, which delays each request, or holds all of them. */
final class SlowLink implements AutoCloseable {

    volatile boolean frozen;

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final String direct;
    private final Duration delay;

    SlowLink(String jdbcUrl, Duration delay) throws IOException {
        this.direct = jdbcUrl;
        this.delay = delay;
        inBackground(this::accept);
    }

    String url() {
        return direct.replaceFirst(
                "//[^/]+", "//" + listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort());
    }

    private void accept() throws IOException {
        URI database = URI.create(direct.substring("jdbc:".length()));
        while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(database.getHost(), database.getPort());
            inBackground(() -> relay(client, server, delay));
            inBackground(() -> relay(server, client, Duration.ZERO));
        }
    }

    private void relay(Socket from, Socket to, Duration pause) throws IOException, InterruptedException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[65_536];
            for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
                Thread.sleep(pause.toMillis());
                while (frozen) {
                    Thread.sleep(10);
                }
                to.getOutputStream().write(bytes, 0, count);
            }
        }
    }

    private interface SocketWork {
        void run() throws IOException, InterruptedException;
    }

    private static void inBackground(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException e) {
                // A socket was closed, and the driver reports that if it matters.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
