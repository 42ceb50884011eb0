package dev.numerator.chaos;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.chaos.Cluster.Fault;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy.Cut;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** It restarts the servers. {@code -Dchaos.seed} gives another plan, and {@code -Dchaos.seconds} another length. */
class ChaosIT {

    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final int SECONDS = Integer.getInteger("chaos.seconds", 60);

    /** After a failure, the nodes' logs and ledgers stay here. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void nothingRepeatsOnMySqlOrPostgreSql() throws Exception {
        ExecutorService both = Executors.newCachedThreadPool();
        try {
            List<Callable<String>> runs = List.of(() -> survive(Engine.MYSQL), () -> survive(Engine.POSTGRESQL));
            for (Future<String> run : both.invokeAll(runs)) {
                System.out.println(run.get());
            }
        } finally {
            both.shutdownNow();
        }
    }

    @Test
    void issuingWithoutACommitIsCaught() throws Exception {
        try (Cluster cluster = new Cluster(Engine.POSTGRESQL, folder, SEED, true)) {
            cluster.run(Duration.ofSeconds(5), List.of(), 8);
            List<Ledger.Entry> issued = cluster.finish();

            assertThat(Ledger.repeats(issued)).isNotEmpty();
            System.out.printf(
                    "Sabotaged: %d repeats in %d values%n",
                    Ledger.repeats(issued).size(), issued.size());
        }
    }

    private String survive(Engine engine) throws Exception {
        List<Fault> faults = Stream.of(
                        nCopies(Math.max(1, SECONDS / 12), Fault.KILL_NODE),
                        nCopies(Math.max(1, SECONDS / 20), Fault.RESTART_NODE),
                        List.of(Fault.KILL_DATABASE, Fault.RESTART_DATABASE))
                .flatMap(List::stream)
                .toList();
        try (Cluster cluster = new Cluster(engine, folder, SEED, false)) {
            cluster.run(Duration.ofSeconds(SECONDS), faults, 50);
            cluster.awaitRecovery();
            List<Ledger.Entry> issued = cluster.finish();
            List<String> output = new ArrayList<>();
            for (Cluster.Life life : cluster.lives) {
                output.addAll(life.jvm().output().lines().toList());
            }
            String run = "%s, seed %d: %d values from %d processes; %d cuts before a commit and %d after"
                    .formatted(
                            engine,
                            SEED,
                            issued.size(),
                            cluster.lives.size(),
                            cluster.proxy.cuts(Cut.BEFORE),
                            cluster.proxy.cuts(Cut.AFTER));

            assertThat(Ledger.repeats(issued)).as(run).isEmpty();
            // Two holders of one worker in one millisecond could have collided, even if by luck they did not.
            assertThat(shared(cluster, id -> id >> ChaosNode.SEQUENCE_BITS))
                    .as("shared milliseconds of a worker. %s", run)
                    .isEmpty();
            assertThat(output.stream()
                            .filter(line -> line.contains(ChaosNode.UNEXPECTED))
                            .distinct())
                    .as(run)
                    .isEmpty();

            assertThat(shared(cluster, id -> (id >> ChaosNode.SEQUENCE_BITS) % (1 << ChaosNode.WORKER_BITS)))
                    .as("workers that changed hands. %s", run)
                    .isNotEmpty();
            assertThat(cluster.proxy.cuts(Cut.BEFORE)).as(run).isPositive();
            assertThat(cluster.proxy.cuts(Cut.AFTER)).as(run).isPositive();
            assertThat(output).as(run).contains(ChaosNode.FORWARD, ChaosNode.BACK);
            assertThat(Ledger.values(issued, "dated").stream().map(serial -> serial.substring(0, 8)))
                    .as(run)
                    .containsOnly("20291231", "20300101");
            for (String sequence : ChaosNode.SEQUENCES) {
                assertThat(Ledger.values(issued, sequence).size())
                        .as("values of %s. %s", sequence, run)
                        .isGreaterThan(50 * SECONDS);
            }
            return run;
        }
    }

    /** The parts of snowflake ids that more than one process has used. */
    private static List<Long> shared(Cluster cluster, LongUnaryOperator part) throws IOException {
        List<Long> used = new ArrayList<>();
        for (Cluster.Life life : cluster.lives) {
            Ledger.values(Ledger.read(life.ledger()), "event").stream()
                    .map(id -> part.applyAsLong(Long.parseLong(id)))
                    .distinct()
                    .forEach(used::add);
        }
        return Ledger.repeats(used);
    }
}
