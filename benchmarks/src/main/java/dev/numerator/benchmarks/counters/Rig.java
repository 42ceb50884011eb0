package dev.numerator.benchmarks.counters;

import dev.numerator.SequenceStatus;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.benchmarks.Await;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import dev.numerator.benchmarks.ScratchDatabase;
import dev.numerator.benchmarks.SlowLink;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What a case runs on: an empty database, a relay with no latency yet, a clock that stands until it is moved, and nodes.
 * Closing it checks that no value came twice.
 */
final class Rig implements AutoCloseable {

    /** Each tenant has a counter, which restarts daily. */
    static final String TENANTS = "invoice";

    private static final List<String> SETTINGS =
            List.of("numerator.zone=UTC", "numerator.sequences.invoice.pattern=INV-{tenant}-{date:yyyyMMdd}-{seq:6}");

    /** A little longer than a node's upkeep takes to come round. */
    static final Duration UPKEEP = Duration.ofMillis(1_200);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    final ScratchDatabase database;
    final SlowLink link;
    final Ledger ledger = new Ledger();

    private final AtomicLong millis = new AtomicLong();
    private final InstantSource time = () -> Instant.ofEpochMilli(millis.get());
    private final Deque<DriverNode> nodes = new ArrayDeque<>();

    Rig(Dbms dbms) throws IOException {
        this(dbms, false);
    }

    private Rig(Dbms dbms, boolean counting) throws IOException {
        database = new ScratchDatabase(dbms);
        link = counting ? SlowLink.counting(database.url(), dbms) : new SlowLink(database.url(), Duration.ZERO);
        setClock(LocalTime.of(8, 0));
    }

    /** One whose relay counts statements. */
    static Rig counting(Dbms dbms) throws IOException {
        return new Rig(dbms, true);
    }

    void setClock(LocalTime today) {
        millis.set(LocalDate.now(ZoneOffset.UTC)
                .atTime(today)
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli());
    }

    void moveClock(Duration by) {
        millis.addAndGet(by.toMillis());
    }

    Clock clock() {
        return time.withZone(ZoneOffset.UTC);
    }

    DriverNode node(String... settings) {
        List<String> all = Stream.concat(SETTINGS.stream(), Stream.of(settings)).toList();
        nodes.push(new DriverNode(database, link.url(), clock(), all));
        return nodes.element();
    }

    /** An id server on the database, and a client of it that may use the names. Returns the client. */
    DriverNode client(List<String> names) {
        DriverNode server = node(DriverNode.serving(names).toArray(String[]::new));
        nodes.push(server.client(clock(), SETTINGS));
        return nodes.element();
    }

    void stop(DriverNode node) {
        nodes.remove(node);
        node.close();
    }

    /** Another session on the database, which does not pass the relay. */
    JdbcTemplate operator() {
        return new JdbcTemplate(database.dataSource(database.url()));
    }

    /** The tenant's next number. */
    long next(DriverNode node, int tenant) {
        return number(ledger.add(
                node.numerator.sequence(TENANTS).with("tenant", "t" + tenant).next()));
    }

    static long number(String serial) {
        return Long.parseLong(serial.substring(serial.lastIndexOf('-') + 1));
    }

    /** Whether the tenant's next number was in memory. An interrupt makes a call fail where it would wait. */
    boolean nextFromMemory(DriverNode node, int tenant) {
        Thread.currentThread().interrupt();
        try {
            next(node, tenant);
            return true;
        } catch (SequenceUnavailableException e) {
            return false;
        } finally {
            var unused = Thread.interrupted();
        }
    }

    /** The milliseconds until a new name has its first number, over as many calls as it takes; infinite after 10 s. */
    double firstNumberMillis(DriverNode node, String name) {
        long began = System.nanoTime();
        while (Crowd.millisSince(began) < PATIENCE.toMillis()) {
            try {
                ledger.add(name + node.numerator.nextLong(name));
                return Crowd.millisSince(began);
            } catch (SequenceUnavailableException e) {
                // The caller tries again.
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    static String describe(double millis) {
        return Double.isInfinite(millis) ? "over " + PATIENCE.toSeconds() + " s" : Row.text("%,.0f ms", millis);
    }

    /** One figure of all the node's sequences together. */
    static long total(DriverNode node, ToLongFunction<SequenceStatus> figure) {
        return node.numerator.monitor().statuses().stream().mapToLong(figure).sum();
    }

    /** Waits until no node has a call to the store queued or running. */
    void awaitQuiet() {
        Await.until("the nodes are quiet", this::isQuiet);
    }

    /** As {@link #awaitQuiet}, and also for what the nodes' upkeep starts once it sees the clock. */
    void settle() {
        Await.time(UPKEEP);
        awaitQuiet();
    }

    private boolean isQuiet() {
        return nodes.stream().allMatch(node -> node.numerator.isQuiet());
    }

    @Override
    public void close() throws IOException {
        link.delay(Duration.ZERO);
        link.restore();
        nodes.forEach(DriverNode::close);
        link.close();
        database.close();
        ledger.check();
    }
}
