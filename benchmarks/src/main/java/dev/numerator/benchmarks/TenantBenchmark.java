package dev.numerator.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.numerator.Sequence;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import me.ahoo.cosid.IdGenerator;
import me.ahoo.cosid.segment.StringSegmentId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A dated serial for each of 10,000 active tenants. Both sides are past their first
 * reservations when the measuring starts: CosId by a large step, and ours, with default settings, by having issued.
 */
public class TenantBenchmark {

    private static final int STEP = 1_000_000;
    private static final int ISSUED_BEFORE = 20_000;

    @State(Scope.Benchmark)
    public static class Ours {

        final StarterApplication application = new StarterApplication();
        final Sequence invoice = application.generator.sequence("tenant");

        public Ours() {
            Tenants.ALL.parallelStream()
                    .forEach(tenant -> invoice.with("tenant", tenant).nextBatch(ISSUED_BEFORE));
        }

        @TearDown
        public void close() {
            application.close();
        }
    }

    @State(Scope.Benchmark)
    public static class Peer {

        final CosIdChains chains = new CosIdChains();
        final Map<String, IdGenerator> generators = new ConcurrentHashMap<>();

        public Peer() {
            Tenants.ALL.parallelStream().forEach(tenant -> {
                IdGenerator generator =
                        new StringSegmentId(chains.create(tenant, STEP), CosIdChains.dated("INV-" + tenant + "-"));
                var unused = generator.generateAsString();
                generators.put(tenant, generator);
            });
        }

        @TearDown
        public void close() {
            chains.close();
        }
    }

    @Benchmark
    public String numerator(Ours ours, Tenants tenants) {
        return ours.invoice.with("tenant", tenants.next()).next();
    }

    @Benchmark
    public String cosId(Peer peer, Tenants tenants) {
        return requireNonNull(peer.generators.get(tenants.next())).generateAsString();
    }
}
