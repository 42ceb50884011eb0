package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import me.ahoo.cosid.IdGenerator;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * The statements that MySQL receives per million ids, by its own count, so nothing else may use the server. Each node
 * draws 1,000 ids per second of a simulated hour, from a cold start. CosId has no clock to simulate, and draws as fast as
 * it can, which lets it lengthen its prefetch.
 */
public final class DatabaseLoad {

    private static final int IDS_PER_SECOND = 1_000;
    private static final int SECONDS = 3_600;
    private static final Duration SIMULATED_SECOND = Duration.ofMillis(1);

    private DatabaseLoad() {}

    public static void main(String[] args) {
        System.out.println(
                "| Nodes | Numerator | CosId | Numerator, per node in the second half hour |\n|--:|--:|--:|--:|");
        try (ScratchDatabase database = new ScratchDatabase();
                SingleConnectionDataSource admin =
                        new SingleConnectionDataSource(database.url(), database.user(), database.password(), true)) {
            JdbcTemplate jdbc = new JdbcTemplate(admin);
            for (int nodes : List.of(1, 8, 32)) {
                double millions = nodes * (double) IDS_PER_SECOND * SECONDS / 1e6;
                long[] ours = ours(jdbc, nodes);
                System.out.printf(
                        Locale.ROOT,
                        "| %d | %.0f | %.0f | %.0f |%n",
                        nodes,
                        (ours[0] + ours[1]) / millions,
                        cosId(jdbc, nodes) / millions,
                        (double) ours[1] / nodes);
            }
        } finally {
            PrefetchWorkerExecutorService.shared().shutdown();
        }
    }

    /** The statements of each half hour. */
    private static long[] ours(JdbcTemplate jdbc, int count) {
        AtomicLong seconds = new AtomicLong();
        Instant start = Instant.now();
        InstantSource simulated = () -> start.plusSeconds(seconds.get());
        try (ScratchDatabase database = new ScratchDatabase()) {
            List<DriverNode> nodes = Stream.generate(
                            () -> new DriverNode(database, database.url(), simulated.withZone(ZoneOffset.UTC)))
                    .limit(count)
                    .toList();
            long[] halves = new long[2];
            for (int half = 0; half < halves.length; half++) {
                long before = statements(jdbc);
                Pace pace = new Pace(SIMULATED_SECOND);
                for (int second = 0; second < SECONDS / 2; second++) {
                    pace.awaitTurn();
                    seconds.incrementAndGet();
                    for (DriverNode node : nodes) {
                        for (int i = 0; i < IDS_PER_SECOND; i++) {
                            node.next();
                        }
                    }
                }
                halves[half] = statements(jdbc) - before;
            }
            nodes.forEach(DriverNode::close);
            return halves;
        }
    }

    private static long cosId(JdbcTemplate jdbc, int count) {
        try (CosIdChains chains = new CosIdChains()) {
            IdGenerator first = chains.create(DriverNode.SEQUENCE, CosIdChains.STEP);
            List<IdGenerator> nodes = Stream.concat(
                            Stream.of(first), Stream.generate(() -> chains.join(DriverNode.SEQUENCE, CosIdChains.STEP)))
                    .limit(count)
                    .toList();
            long before = statements(jdbc);
            for (int second = 0; second < SECONDS; second++) {
                for (IdGenerator node : nodes) {
                    for (int i = 0; i < IDS_PER_SECOND; i++) {
                        var unused = node.generate();
                    }
                }
            }
            return statements(jdbc) - before;
        }
    }

    private static long statements(JdbcTemplate jdbc) {
        return requireNonNull(
                jdbc.queryForObject("SHOW GLOBAL STATUS LIKE 'Questions'", (row, index) -> row.getLong(2)));
    }
}
