package dev.numerator.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.Engine;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class NumeratorAutoConfigurationTest {

    @Test
    void issuesWithNoConfiguration() {
        try (TestDatabase database = new TestDatabase(Engine.H2)) {
            try (Node node = database.start()) {
                assertThat(node.generator().next("txn", 4)).isEqualTo("0001");
            }
            assertThat(database.start().generator().nextLong("txn")).isEqualTo(2);
        }
    }
}
