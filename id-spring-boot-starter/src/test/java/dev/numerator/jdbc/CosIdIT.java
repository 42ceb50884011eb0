package dev.numerator.jdbc;

import static dev.numerator.jdbc.LegacyContract.COSID;
import static dev.numerator.jdbc.LegacyContract.drawTogether;
import static dev.numerator.jdbc.LegacyContract.source;
import static dev.numerator.jdbc.LegacyContract.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.SequenceGenerator;
import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.Together;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.DefaultSegmentId;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** CosId's own nodes and ours, on the table that CosId creates. */
class CosIdIT {

    @AutoClose
    static final Peers peers = new Peers(Engine.MYSQL);

    private static final JdbcIdSegmentInitializer initializer = new JdbcIdSegmentInitializer(peers.pool);

    private static List<Node> nodes;

    @BeforeAll
    static void start() throws Exception {
        peers.jdbc.execute("DROP TABLE cosid");
        initializer.initCosIdTable();
        String small = "numerator.sequences.busy.max-step=100";
        nodes = List.of(peers.database.start(COSID, small), peers.database.start(COSID, small));
    }

    @AfterAll
    static void stop() {
        PrefetchWorkerExecutorService.shared().shutdown();
    }

    @Test
    void meetsAtEachBoundary() {
        assertThat(take(source(nodes.get(0), "edge"), 5)).startsWith(1L).endsWith(5L);
        DefaultSegmentId cosId = new DefaultSegmentId(distributor("edge", 10));

        assertThat(draw(cosId::generate, 10)).startsWith(6L).endsWith(15L);
        assertThat(take(source(nodes.get(0), "edge"), 5)).startsWith(16L).endsWith(20L);
        assertThat(cosId.generate()).isEqualTo(21);
    }

    @Test
    void reservesBesideItsSegments() throws Exception {
        DefaultSegmentId cosId = new DefaultSegmentId(distributor("small", 7));
        drawTogether(nodes, "small", () -> draw(cosId::generate, 7));
    }

    @Test
    void issuesBesideItsChains() throws Exception {
        try (SegmentChainId first = new SegmentChainId(distributor("busy", 100));
                SegmentChainId second = new SegmentChainId(distributor("busy", 100))) {
            SequenceGenerator one = nodes.get(0).generator();
            SequenceGenerator other = nodes.get(1).generator();
            List<LongSupplier> all = List.of(
                    first::generate, second::generate, () -> one.nextLong("busy"), () -> other.nextLong("busy"));

            List<List<Long>> drawn = Together.run(all.size(), thread -> draw(all.get(thread), 5_000));

            assertThat(drawn.stream().flatMap(List::stream).distinct().count()).isEqualTo(20_000);
        }
    }

    private static JdbcIdSegmentDistributor distributor(String name, int step) {
        initializer.tryInitIdSegment("cosid." + name, 0);
        return new JdbcIdSegmentDistributor("cosid", name, step, peers.pool);
    }

    private static List<Long> draw(LongSupplier generator, int count) {
        return LongStream.generate(generator).limit(count).boxed().toList();
    }
}
