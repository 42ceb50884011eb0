package dev.numerator.benchmarks;

import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import dev.numerator.Sequence;
import java.time.Instant;
import me.ahoo.cosid.IdGenerator;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Snowflake ids. "Roomy" is a layout of 41, 2 and 20 bits, whose sequence no generator can use up. */
public class SnowflakeBenchmark {

    @State(Scope.Benchmark)
    public static class Ours {

        final StarterApplication application = new StarterApplication();
        final Sequence standard = application.generator.sequence("snowflake");
        final Sequence roomy = application.generator.sequence("roomy");
        final Sequence order = application.generator.sequence("time-id");

        @TearDown
        public void close() {
            application.close();
        }
    }

    /** Without CosId's wrapper against clock steps, which only adds to its cost. */
    @State(Scope.Benchmark)
    public static class Peer {

        private static final long EPOCH = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

        final IdGenerator standard = new MillisecondSnowflakeId(EPOCH, 41, 10, 12, 1);
        final IdGenerator roomy = new MillisecondSnowflakeId(EPOCH, 41, 2, 20, 1);
    }

    @Benchmark
    public long standard(Ours ours) {
        return ours.standard.nextLong();
    }

    @Benchmark
    public long roomy(Ours ours) {
        return ours.roomy.nextLong();
    }

    @Benchmark
    public String orderNumber(Ours ours) {
        return ours.order.next();
    }

    @Benchmark
    public long cosIdStandard(Peer peer) {
        return peer.standard.generate();
    }

    @Benchmark
    public long cosIdRoomy(Peer peer) {
        return peer.roomy.generate();
    }

    @Benchmark
    public long myBatisPlus() {
        return IdWorker.getId();
    }

    @Benchmark
    public String myBatisPlusTimeId() {
        return IdWorker.getTimeId();
    }
}
