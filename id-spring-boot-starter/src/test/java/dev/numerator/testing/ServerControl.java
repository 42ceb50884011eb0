package dev.numerator.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Stops and starts a server of {@code scripts/servers}, named as in "mysql". Each call returns when it is complete. */
public final class ServerControl {

    private ServerControl() {}

    /** A clean shutdown, then a start. */
    public static void restart(String server) throws IOException, InterruptedException {
        run("restart", server);
    }

    /** {@code kill -9}, then a start. */
    public static void crash(String server) throws IOException, InterruptedException {
        run("kill", server);
        run("start", server);
    }

    private static void run(String action, String server) throws IOException, InterruptedException {
        String control = System.getenv("TEST_SERVER_CONTROL");
        assertThat(control)
                .as("TEST_SERVER_CONTROL. Run: scripts/servers mvn verify -Pservers")
                .isNotNull();
        Process process = new ProcessBuilder(control, action, server)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as("%s %s: %s", action, server, output).isZero();
    }
}
