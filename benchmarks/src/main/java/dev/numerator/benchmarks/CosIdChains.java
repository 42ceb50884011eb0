package dev.numerator.benchmarks;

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
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.jdbc.core.JdbcTemplate;

/** CosId's fastest generator, {@code SegmentChainId}, on a database of its own. */
final class CosIdChains implements Resources.Resource {

    /** The step at which CosId publishes its best rate. */
    static final int STEP = 1000;

    static final IdConverter TWELVE_DIGITS = new ToStringIdConverter(true, 12);

    /** As in CosId's own benchmark; its default is 2. */
    private static final int SAFE_DISTANCE = 10;

    private static final String NAMESPACE = "benchmark";

    private final ScratchDatabase database = new ScratchDatabase();
    private final HikariDataSource pool = DataSourceBuilder.create()
            .type(HikariDataSource.class)
            .url(database.url())
            .username(database.user())
            .password(database.password())
            .build();
    private final Queue<SegmentChainId> chains = new ConcurrentLinkedQueue<>();

    CosIdChains() {
        new JdbcTemplate(pool).execute(JdbcIdSegmentInitializer.INIT_COSID_TABLE_SQL);
    }

    static IdConverter dated(String prefix) {
        return new PrefixIdConverter(prefix, new DatePrefixIdConverter("yyyyMMdd", "-", TWELVE_DIGITS));
    }

    SegmentChainId create(String name, int step) {
        new JdbcTemplate(pool).update(JdbcIdSegmentInitializer.INIT_ID_SEGMENT_SQL, NAMESPACE + "." + name, 0);
        return join(name, step);
    }

    /** Another node's generator on a row that exists. */
    SegmentChainId join(String name, int step) {
        SegmentChainId chain = new SegmentChainId(
                IdSegment.TIME_TO_LIVE_FOREVER,
                SAFE_DISTANCE,
                new JdbcIdSegmentDistributor(NAMESPACE, name, step, pool),
                PrefetchWorkerExecutorService.shared());
        chains.add(chain);
        return chain;
    }

    @Override
    public void close() {
        chains.forEach(SegmentChainId::close);
        pool.close();
        database.close();
    }
}
