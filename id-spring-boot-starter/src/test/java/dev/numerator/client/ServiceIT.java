package dev.numerator.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.numerator.SequenceGenerator;
import dev.numerator.testing.ChildJvm;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import dev.numerator.testing.Together;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two server processes, two MySQL databases and three clients. */
class ServiceIT {

    private static final int CLIENTS = 3;
    private static final int MAX_STEP = 100;

    @AutoClose
    private final TestDatabase even = new TestDatabase(Engine.MYSQL);

    @AutoClose
    private final TestDatabase odd = new TestDatabase(Engine.MYSQL);

    private final Set<Long> numbers = ConcurrentHashMap.newKeySet();
    private final Set<Long> snowflakes = ConcurrentHashMap.newKeySet();
    private final AtomicLongArray drawn = new AtomicLongArray(CLIENTS);
    private final AtomicLongArray latest = new AtomicLongArray(CLIENTS);
    private final AtomicBoolean running = new AtomicBoolean(true);

    @Test
    void losingAServerAndADatabaseCausesNoErrorAndNoRepeat(@TempDir Path logs) throws Exception {
        try (FaultProxy toEven = FaultProxy.before(even);
                FaultProxy toOdd = FaultProxy.before(odd);
                ChildJvm doomed = server(logs.resolve("doomed"), toEven, toOdd);
                ChildJvm survivor = server(logs.resolve("survivor"), toEven, toOdd);
                FaultProxy toSurvivor = new FaultProxy(port(survivor))) {
            // Until the kill only the doomed server can be reached, so every client has to move.
            toSurvivor.set(FaultProxy.Mode.REFUSED);
            String urls = Apps.url(port(doomed)) + "," + Apps.url(toSurvivor.port());
            Together.run(CLIENTS + 1, thread -> {
                try {
                    if (thread < CLIENTS) {
                        draw(thread, urls);
                    } else {
                        awaitNewRanges();
                        toSurvivor.set(FaultProxy.Mode.HEALTHY);
                        doomed.kill();
                        awaitNewRanges();
                        long inUse = latest.get(0) % 2;
                        (inUse == 0 ? toEven : toOdd).set(FaultProxy.Mode.REFUSED);
                        awaitNewRanges();
                        assertThat(running.get() ? latest.get(0) % 2 : -1).isNotEqualTo(inUse);
                    }
                    return true;
                } finally {
                    running.set(false);
                }
            });
        }
    }

    private void draw(int client, String urls) {
        try (Node node = Apps.client(
                urls,
                "numerator.reserve=1s",
                "numerator.sequences.order.max-step=" + MAX_STEP,
                "numerator.sequences.event.type=snowflake")) {
            SequenceGenerator ids = node.generator();
            while (running.get()) {
                long number = ids.nextLong("order");
                assertThat(number).isGreaterThan(latest.getAndSet(client, number));
                assertThat(numbers.add(number)).as("%d is new", number).isTrue();
                assertThat(snowflakes.add(ids.nextLong("event"))).isTrue();
                drawn.incrementAndGet(client);
            }
        }
    }

    /** Until every client has drawn many ranges, and for longer than a lease lasts. A client's failure ends it. */
    private void awaitNewRanges() {
        long[] before = IntStream.range(0, CLIENTS).mapToLong(drawn::get).toArray();
        await().pollDelay(Duration.ofMillis(2500))
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(1))
                .until(() -> !running.get()
                        || IntStream.range(0, CLIENTS).allMatch(i -> drawn.get(i) > before[i] + 10 * MAX_STEP));
    }

    private ChildJvm server(Path log, FaultProxy toEven, FaultProxy toOdd) throws Exception {
        List<String> properties = new ArrayList<>(List.of("numerator.server.clients.shop.sequences=order,event"));
        List<String> urls = List.of(toEven.reroute(even.url()), toOdd.reroute(odd.url()));
        for (int i = 0; i < urls.size(); i++) {
            String prefix = "numerator.databases[" + i + "].";
            properties.add(prefix + "url=" + urls.get(i));
            properties.add(prefix + "username=" + even.user());
            properties.add(prefix + "password=" + even.password());
        }
        return new ChildJvm(log, Apps.Main.class, properties);
    }

    private static int port(ChildJvm server) throws Exception {
        server.awaitOutput("Serving at ");
        return Integer.parseInt(server.output().replaceFirst("(?s).*Serving at \\S+:(\\d+) now.*", "$1"));
    }
}
