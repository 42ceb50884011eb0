package dev.numerator.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.FaultProxy.Cut;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GiveBackIT {

    /** The second attempt may find the row lowered by the first, which is no restore. */
    @ParameterizedTest
    @CsvSource({"MYSQL, BEFORE", "MYSQL, AFTER", "POSTGRESQL, BEFORE", "POSTGRESQL, AFTER"})
    void aCutAtItsCommitSuspendsNothing(Engine engine, Cut where) throws Exception {
        try (TestDatabase database = new TestDatabase(engine);
                FaultProxy proxy = FaultProxy.before(database)) {
            try (Node node = database.start("spring.datasource.url=" + Commits.visibleUrl(proxy, database))) {
                assertThat(node.generator().nextLong("order")).isEqualTo(1);
                Commits.cut(proxy, () -> proxy.cuts(where) == 0 ? where : Cut.NONE);
            }

            assertThat(proxy.cuts(where)).isEqualTo(1);
            assertThat(database.start().generator().nextLong("order")).isEqualTo(2);
        }
    }
}
