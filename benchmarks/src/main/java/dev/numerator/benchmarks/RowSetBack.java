package dev.numerator.benchmarks;

import dev.numerator.SequenceSuspendedException;
import java.time.Clock;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Counts the repeats when a counter's row is restored from an earlier copy under two live nodes. */
public final class RowSetBack {

    /** Beyond any range that a node holds here, so that each has to come back to the row. */
    private static final int UNTIL_REFUSED = 5_000_000;

    private final BitSet seen = new BitSet();
    private long issued;

    private RowSetBack() {}

    public static void main(String[] args) {
        try (ScratchDatabase database = new ScratchDatabase();
                DriverNode first = new DriverNode(database, database.url(), Clock.systemUTC());
                DriverNode second = new DriverNode(database, database.url(), Clock.systemUTC())) {
            JdbcTemplate operator =
                    new JdbcTemplate(new DriverManagerDataSource(database.url(), database.user(), database.password()));
            new RowSetBack().measure(operator, List.of(first, second));
        }
    }

    private void measure(JdbcTemplate operator, List<DriverNode> nodes) {
        draw(nodes, 1_000);
        Map<String, Object> backup = operator.queryForMap(
                "SELECT high_water, version FROM numerator_sequence WHERE name = ?", DriverNode.SEQUENCE);
        draw(nodes, 100_000);
        operator.update(
                "UPDATE numerator_sequence SET high_water = ?, version = ? WHERE name = ?",
                backup.get("high_water"),
                backup.get("version"),
                DriverNode.SEQUENCE);
        long before = issued;
        int refused = draw(nodes, UNTIL_REFUSED);
        long after = issued - before;
        nodes.get(0).numerator.sequence(DriverNode.SEQUENCE).advanceTo(100_000_000);
        int stillRefused = draw(nodes, 100_000);
        System.out.printf(
                Locale.ROOT,
                "Set back to %s after %d ids. %d more were issued, then %d of %d nodes refused; after advanceTo, %d did."
                        + " %d repeats in %d ids.%n",
                backup.get("high_water"),
                before,
                after,
                refused,
                nodes.size(),
                stillRefused,
                issued - seen.cardinality(),
                issued);
    }

    /** The nodes draw in turn, each until it has the count or is refused. Returns how many were refused. */
    private int draw(List<DriverNode> nodes, int count) {
        BitSet refused = new BitSet();
        for (int turn = 0; turn < count * nodes.size(); turn++) {
            int node = turn % nodes.size();
            try {
                if (!refused.get(node)) {
                    seen.set(Math.toIntExact(nodes.get(node).next()));
                    issued++;
                }
            } catch (SequenceSuspendedException e) {
                refused.set(node);
            }
        }
        return refused.cardinality();
    }
}
