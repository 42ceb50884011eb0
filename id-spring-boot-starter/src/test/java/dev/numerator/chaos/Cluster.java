package dev.numerator.chaos;

import static org.awaitility.Awaitility.await;

import dev.numerator.testing.ChildJvm;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.FaultProxy.Cut;
import dev.numerator.testing.ServerControl;
import dev.numerator.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Four {@link ChaosNode}s behind one proxy, and the faults that befall them. The seed fixes the plan, not the timing. */
final class Cluster implements AutoCloseable {

    enum Fault {
        KILL_NODE,
        RESTART_NODE,
        KILL_DATABASE,
        RESTART_DATABASE
    }

    /** One process, from its start to its end. */
    record Life(ChildJvm jvm, Path ledger) {}

    /** Each node's clock starts this far from midnight, so that dates also step both ways. */
    private static final List<Integer> SKEW_SECONDS = List.of(-150, -50, 10, 120);

    private static final Instant MIDNIGHT = Instant.parse("2030-01-01T00:00:00Z");

    final FaultProxy proxy;
    final List<Life> lives = new ArrayList<>();

    private final TestDatabase database;
    private final Path folder;
    private final Random random;
    private final boolean sabotaged;
    private final Life[] nodes = new Life[SKEW_SECONDS.size()];
    private final long toMidnight = MIDNIGHT.toEpochMilli() - System.currentTimeMillis();

    Cluster(Engine engine, Path folder, long seed, boolean sabotaged) throws IOException {
        this.folder = Files.createDirectories(folder.resolve(engine.name()));
        this.database = new TestDatabase(engine);
        this.proxy = FaultProxy.before(database);
        this.random = new Random(seed);
        this.sabotaged = sabotaged;
    }

    /** Spreads the faults over the time, while one commit in {@code cutOneIn} is cut before, and one after. */
    void run(Duration length, List<Fault> faults, int cutOneIn) throws IOException, InterruptedException {
        for (int node = 0; node < nodes.length; node++) {
            launch(node);
        }
        awaitDrawing();
        Random cuts = new Random(random.nextLong());
        Commits.cut(proxy, () -> switch (cuts.nextInt(cutOneIn)) {
            case 0 -> Cut.BEFORE;
            case 1 -> Cut.AFTER;
            default -> Cut.NONE;
        });
        List<Fault> plan = new ArrayList<>(faults);
        Collections.shuffle(plan, random);
        long began = System.nanoTime();
        long slot = length.toNanos() / (plan.size() + 1);
        for (int i = 0; i < plan.size(); i++) {
            TimeUnit.NANOSECONDS.sleep(began + slot * i + random.nextLong(slot) - System.nanoTime());
            inflict(plan.get(i));
        }
        TimeUnit.NANOSECONDS.sleep(began + length.toNanos() - System.nanoTime());
        awaitDrawing();
    }

    /** Waits until every node has drawn more from every sequence than it can have held in memory. */
    void awaitRecovery() throws IOException {
        List<List<Ledger.Entry>> before = new ArrayList<>();
        for (Life node : nodes) {
            before.add(Ledger.read(node.ledger));
        }
        for (int node = 0; node < nodes.length; node++) {
            Path ledger = nodes[node].ledger;
            int known = before.get(node).size();
            await("new values in " + ledger).atMost(Duration.ofMinutes(1)).until(() -> {
                List<Ledger.Entry> all = Ledger.read(ledger);
                List<Ledger.Entry> fresh = all.subList(known, all.size());
                return ChaosNode.SEQUENCES.stream()
                        .allMatch(name -> Ledger.values(fresh, name).size() > 12 * ChaosNode.STEP);
            });
        }
    }

    /** Shuts the nodes down, and returns all that was ever issued. */
    List<Ledger.Entry> finish() throws IOException, InterruptedException {
        for (Life node : nodes) {
            node.jvm.stop();
        }
        List<Ledger.Entry> issued = new ArrayList<>();
        for (Life life : lives) {
            issued.addAll(Ledger.read(life.ledger));
        }
        return issued;
    }

    /** Each of these calls fails unless its fault has happened. */
    private void inflict(Fault fault) throws IOException, InterruptedException {
        String server = database.engine().name().toLowerCase(Locale.ROOT);
        switch (fault) {
            case KILL_DATABASE -> ServerControl.crash(server);
            case RESTART_DATABASE -> ServerControl.restart(server);
            case KILL_NODE, RESTART_NODE -> {
                int node = random.nextInt(nodes.length);
                ChildJvm victim = nodes[node].jvm;
                victim.awaitOutput(ChaosNode.DRAWING);
                if (fault == Fault.KILL_NODE) {
                    victim.kill();
                } else {
                    victim.stop();
                }
                launch(node);
            }
        }
    }

    private void awaitDrawing() throws IOException {
        for (Life node : nodes) {
            node.jvm.awaitOutput(ChaosNode.DRAWING);
        }
    }

    private void launch(int node) throws IOException {
        String name = "life-" + lives.size() + "-node-" + node;
        Path ledger = folder.resolve(name + ".ledger");
        List<String> arguments = new ArrayList<>(List.of(
                ledger.toString(),
                String.valueOf(random.nextLong()),
                String.valueOf(toMidnight + SKEW_SECONDS.get(node) * 1_000L),
                String.valueOf(sabotaged)));
        arguments.addAll(List.of(database.properties()));
        arguments.add("spring.datasource.url=" + Commits.visibleUrl(proxy, database));
        nodes[node] = new Life(new ChildJvm(folder.resolve(name + ".log"), ChaosNode.class, arguments), ledger);
        lives.add(nodes[node]);
    }

    @Override
    public void close() throws IOException {
        lives.forEach(life -> life.jvm.close());
        proxy.close();
        database.close();
    }
}
