package dev.numerator.benchmarks;

import dev.numerator.SequenceUnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How long 10,000 ids/s go on once the database freezes. The node's clock runs 50 times as fast as the real one, so to
 * the node each fetch takes 50 times as long as it did.
 */
public final class FrozenDatabase {

    private static final int IDS_PER_MILLI = 10;
    private static final int SPEED = 50;

    private FrozenDatabase() {}

    public static void main(String[] args) throws IOException {
        measure(Duration.ofMinutes(1));
        measure(Duration.ofMinutes(10));
    }

    private static void measure(Duration steady) throws IOException {
        AtomicLong millis = new AtomicLong();
        Instant start = Instant.now();
        InstantSource simulated = () -> start.plusMillis(millis.get());
        try (ScratchDatabase database = new ScratchDatabase();
                SlowLink link = new SlowLink(database.url(), Duration.ZERO);
                DriverNode node = new DriverNode(database, link.url(), simulated.withZone(ZoneOffset.UTC))) {
            Pace pace = new Pace(Duration.ofMillis(1).dividedBy(SPEED));
            while (millis.get() < steady.toMillis()) {
                pace.awaitTurn();
                drawOneMilli(node, millis);
            }
            link.freeze();
            try {
                while (true) {
                    drawOneMilli(node, millis);
                }
            } catch (SequenceUnavailableException e) {
                System.out.printf(
                        Locale.ROOT,
                        "Frozen after %d s of demand, the node lasted %.0f s.%n",
                        steady.toSeconds(),
                        (millis.get() - steady.toMillis()) / 1e3);
            }
            link.restore();
        }
    }

    private static void drawOneMilli(DriverNode node, AtomicLong millis) {
        for (int i = 0; i < IDS_PER_MILLI; i++) {
            node.next();
        }
        millis.incrementAndGet();
    }
}
