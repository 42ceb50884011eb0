package dev.numerator.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import me.ahoo.cosid.IdConverter;
import me.ahoo.cosid.converter.DatePrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.IdSegment;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;

/** CosId's fastest generator, {@code SegmentChainId}, on a database of its own. */
public final class CosIdChains implements Resources.Resource {

    /** The step at which CosId publishes its best rate. */
    public static final int STEP = 1000;

    static final IdConverter TWELVE_DIGITS = new ToStringIdConverter(true, 12);

    /** As in CosId's own benchmark; its default is 2. */
    public static final int SAFE_DISTANCE = 10;

    private static final String NAMESPACE = "benchmark";

    /** HikariCP's default. */
    public static final int USUAL_POOL = 10;

    private final ScratchDatabase database;
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcIdSegmentInitializer initializer = new JdbcIdSegmentInitializer(pool);
    private final Queue<SegmentChainId> chains = new ConcurrentLinkedQueue<>();

    CosIdChains() {
        this(new ScratchDatabase());
    }

    private CosIdChains(ScratchDatabase database) {
        this(database, database.url(), USUAL_POOL);
    }

    /** Returns when all the pool's connections to the address are open. {@link #close} drops the database. */
    public CosIdChains(ScratchDatabase database, String url, int connections) {
        this.database = database;
        pool.setJdbcUrl(url);
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setMaximumPoolSize(connections);
        checkState(initializer.tryInitCosIdTable(), "CosId could not create its table");
        Await.until("CosId's pool is full", () -> pool.getHikariPoolMXBean().getTotalConnections() == connections);
    }

    static IdConverter dated(String prefix) {
        return new PrefixIdConverter(prefix, new DatePrefixIdConverter("yyyyMMdd", "-", TWELVE_DIGITS));
    }

    /** A new row, and its generator. */
    public SegmentChainId create(String name, int step) {
        addRow(name);
        return join(name, step, SAFE_DISTANCE, PrefetchWorkerExecutorService.shared());
    }

    public void addRow(String name) {
        checkState(initializer.tryInitIdSegment(NAMESPACE + "." + name, 0), "CosId could not add %s", name);
    }

    /** One node's generator on a row that exists. */
    public SegmentChainId join(String name, int step, int safeDistance, PrefetchWorkerExecutorService prefetch) {
        SegmentChainId chain = new SegmentChainId(
                IdSegment.TIME_TO_LIVE_FOREVER,
                safeDistance,
                new JdbcIdSegmentDistributor(NAMESPACE, name, step, pool),
                prefetch);
        chains.add(chain);
        return chain;
    }

    /** Ends the prefetch of all generators so far. */
    public void closeGenerators() {
        chains.forEach(SegmentChainId::close);
        chains.clear();
    }

    @Override
    public void close() {
        closeGenerators();
        pool.close();
        database.close();
    }
}
