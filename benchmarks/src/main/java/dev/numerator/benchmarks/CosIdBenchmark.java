package dev.numerator.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.util.ArrayList;
import java.util.List;
import me.ahoo.cosid.IdConverter;
import me.ahoo.cosid.IdGenerator;
import me.ahoo.cosid.converter.DatePrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.provider.DefaultIdGeneratorProvider;
import me.ahoo.cosid.provider.IdGeneratorProvider;
import me.ahoo.cosid.segment.IdSegment;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.jdbc.core.JdbcTemplate;

/** CosId's fastest generator, {@code SegmentChainId}, making the same values as {@link NumeratorBenchmark}. */
@State(Scope.Benchmark)
public class CosIdBenchmark {

    /** The step at which CosId publishes its best rate. */
    private static final int STEP = 1000;

    /** As in CosId's own benchmark; its default is 2. */
    private static final int SAFE_DISTANCE = 10;

    private static final String NAMESPACE = "benchmark";
    private static final IdConverter TWELVE_DIGITS = new ToStringIdConverter(true, 12);

    private final ScratchDatabase database = new ScratchDatabase();
    private final HikariDataSource pool = DataSourceBuilder.create()
            .type(HikariDataSource.class)
            .url(database.url())
            .username(database.user())
            .password(database.password())
            .build();
    private final IdGeneratorProvider provider = new DefaultIdGeneratorProvider();
    private final List<SegmentChainId> chains = new ArrayList<>();
    private final IdGenerator plain;
    private final IdGenerator padded;
    private final IdGenerator dated;

    public CosIdBenchmark() {
        new JdbcTemplate(pool).execute(JdbcIdSegmentInitializer.INIT_COSID_TABLE_SQL);
        plain = chain("plain");
        padded = new StringSegmentId(chain("padded"), TWELVE_DIGITS);
        dated = new StringSegmentId(
                chain("dated"),
                new PrefixIdConverter("ORD-", new DatePrefixIdConverter("yyyyMMdd", "-", TWELVE_DIGITS)));
        provider.set("plain", plain);
        provider.set("padded", padded);
    }

    @Benchmark
    public long nextLong() {
        return plain.generate();
    }

    @Benchmark
    public long nextLongByName() {
        return provider.getRequired("plain", IdGenerator.class).generate();
    }

    @Benchmark
    public String padded() {
        return padded.generateAsString();
    }

    @Benchmark
    public String paddedByName() {
        return provider.getRequired("padded").generateAsString();
    }

    @Benchmark
    public String dated() {
        return dated.generateAsString();
    }

    @TearDown
    public void close() {
        chains.forEach(SegmentChainId::close);
        PrefetchWorkerExecutorService.shared().shutdown();
        pool.close();
        database.close();
    }

    private SegmentChainId chain(String name) {
        new JdbcTemplate(pool).update(JdbcIdSegmentInitializer.INIT_ID_SEGMENT_SQL, NAMESPACE + "." + name, 0);
        SegmentChainId chain = new SegmentChainId(
                IdSegment.TIME_TO_LIVE_FOREVER,
                SAFE_DISTANCE,
                new JdbcIdSegmentDistributor(NAMESPACE, name, STEP, pool),
                PrefetchWorkerExecutorService.shared());
        chains.add(chain);
        return chain;
    }
}
