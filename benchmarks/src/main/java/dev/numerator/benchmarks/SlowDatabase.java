package dev.numerator.benchmarks;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;

/** Counts the calls that wait at a steady 100,000 ids/s, from a cold start, with 20 ms added to each round trip. */
public final class SlowDatabase {

    private static final int IDS_PER_MILLI = 100;
    private static final int MILLIS = 20_000;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private SlowDatabase() {}

    public static void main(String[] args) throws IOException {
        try (ScratchDatabase database = new ScratchDatabase();
                SlowLink link = new SlowLink(database.url(), Duration.ofMillis(20));
                DriverNode node = new DriverNode(database, link.url(), Clock.systemUTC())) {
            Pace pace = new Pace(Duration.ofMillis(1));
            long began = System.nanoTime();
            long waits = 0;
            long lateWaits = 0;
            long lastWaitEnded = 0;
            for (int milli = 0; milli < MILLIS; milli++) {
                pace.awaitTurn();
                for (int i = 0; i < IDS_PER_MILLI; i++) {
                    node.next();
                }
                long more = node.status().waits() - waits;
                if (more > 0) {
                    waits += more;
                    lastWaitEnded = System.nanoTime() - began;
                    // A wait that began within the first second and ended after it is late too.
                    lateWaits += lastWaitEnded > SECOND ? more : 0;
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "%d ids in %.1f s, with %d fetches of %d ms on average. %d calls waited, the last until %.2f s;"
                            + " %d of them after the first second.%n",
                    node.status().issued(),
                    (System.nanoTime() - began) / 1e9,
                    node.status().fetches(),
                    node.status().fetchTime().toMillis() / node.status().fetches(),
                    waits,
                    lastWaitEnded / 1e9,
                    lateWaits);
        }
    }
}
