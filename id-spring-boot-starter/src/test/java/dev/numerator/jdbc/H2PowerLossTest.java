package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only what {@code FileChannel.force} has written survives a loss of power. The JDK's flight recorder sees each call. */
class H2PowerLossTest {

    private static final int COMMITS = 20;

    private final TestDatabase nodes = new TestDatabase(Engine.H2);

    @TempDir
    private Path directory;

    private Node node;

    @BeforeEach
    void start() {
        node = nodes.start(GaplessFixture.with("spring.datasource.url=jdbc:h2:" + directory.resolve("db")));
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void eachReservationIsForced() throws IOException {
        JdbcRowStore store = node.store();
        IntConsumer reserve = i -> store.inTransaction(rows ->
                rows.insert(Row.absent(new CounterKey("name" + i, "", "")).withHighWater(9)));
        assertThat(forcesIn(reserve)).isGreaterThanOrEqualTo(COMMITS);
    }

    @Test
    void aRoundIsForcedOnlyIfItWrote() throws IOException {
        JdbcRowStore store = node.store();
        List<CounterKey> keys = TestRounds.tenants(3);

        assertThat(forcesIn(i -> TestRounds.run(store, keys))).isGreaterThanOrEqualTo(COMMITS);
        assertThat(forcesIn(i -> store.tryUpdate(keys, rows -> List.of()))).isLessThan(COMMITS);
    }

    @Test
    void eachGaplessCommitIsForced() throws IOException {
        assertThat(forcesIn(i -> GaplessFixture.commit(node, "forced"))).isGreaterThanOrEqualTo(COMMITS);
    }

    private long forcesIn(IntConsumer commit) throws IOException {
        Path events = directory.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            IntStream.range(0, COMMITS).forEach(commit);
            recording.dump(events);
        }
        return RecordingFile.readAllEvents(events).stream()
                .filter(event ->
                        event.hasField("path") && event.getString("path").endsWith("db.mv.db"))
                .count();
    }
}
