package dev.numerator.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FootprintTest {

    private record Cost(long statements, long threads, long bytes) {}

    @Test
    void aThousandSequencesCostNoMoreStatementsOrThreadsThanThree() {
        Cost few = start(3);
        Cost many = start(1000);
        assertThat(few.statements).isPositive();
        assertThat(many.statements).isEqualTo(few.statements);
        assertThat(many.threads).isBetween(1L, few.threads + 1);
    }

    /** Allocated bytes stand for the work. A square would give 16 times. */
    @Test
    void theWorkOfStartUpGrowsInProportionToTheSequences() {
        start(3);
        long none = start(3).bytes;
        long some = start(500).bytes - none;
        assertThat(start(2000).bytes - none).isBetween(some, 6 * some);
    }

    private static Cost start(int sequences) {
        String[] types = {"segment", "snowflake", "gapless"};
        try (TestDatabase database = new TestDatabase(Engine.H2)) {
            database.jdbc().execute("SET QUERY_STATISTICS TRUE");
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long allocated = memory.getCurrentThreadAllocatedBytes();
            try (Node node = database.start(IntStream.range(0, sequences)
                    .mapToObj(i -> "numerator.sequences.s" + i + ".type=" + types[i % types.length])
                    .toArray(String[]::new))) {
                long bytes = memory.getCurrentThreadAllocatedBytes() - allocated;
                long threads = Thread.getAllStackTraces().keySet().stream()
                        .filter(thread ->
                                !before.contains(thread) && thread.getName().startsWith("numerator"))
                        .count();
                String count = "SELECT SUM(EXECUTION_COUNT) FROM INFORMATION_SCHEMA.QUERY_STATISTICS"
                        + " WHERE SQL_STATEMENT LIKE '%numerator_sequence%'";
                return new Cost(database.jdbc().queryForObject(count, Long.class), threads, bytes);
            }
        }
    }
}
