package dev.numerator.benchmarks;

import me.ahoo.cosid.IdGenerator;
import me.ahoo.cosid.provider.DefaultIdGeneratorProvider;
import me.ahoo.cosid.provider.IdGeneratorProvider;
import me.ahoo.cosid.segment.StringSegmentId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** CosId making the same values as {@link NumeratorBenchmark}. */
@State(Scope.Benchmark)
public class CosIdBenchmark {

    private final CosIdChains chains = new CosIdChains();
    private final IdGeneratorProvider provider = new DefaultIdGeneratorProvider();
    private final IdGenerator plain = chains.create("plain", CosIdChains.STEP);
    private final IdGenerator padded =
            new StringSegmentId(chains.create("padded", CosIdChains.STEP), CosIdChains.TWELVE_DIGITS);
    private final IdGenerator dated =
            new StringSegmentId(chains.create("dated", CosIdChains.STEP), CosIdChains.dated("ORD-"));

    public CosIdBenchmark() {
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
        chains.close();
    }
}
