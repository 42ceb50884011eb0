package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.Sequence;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.transaction.support.TransactionTemplate;

/** What must hold whatever the driver and its settings: counters work, or start-up names the cause. */
final class DriverSettings {

    private DriverSettings() {}

    static void assertWork(TestDatabase database, String... settings) {
        String[] properties = Stream.concat(
                        Stream.of(settings),
                        Stream.of(
                                "numerator.timeout=20s",
                                "numerator.sequences.digit.type=gapless",
                                "numerator.sequences.digit.pattern={seq:1}",
                                "numerator.sequences.digit.start=0"))
                .toArray(String[]::new);
        Node first = database.start(properties);
        Node second = database.start(properties);
        assertThat(first.generator().nextLong("plain")).isEqualTo(1);
        assertThat(second.generator().nextLong("plain")).isGreaterThan(1);
        List<?> page = first.store().list(List.of(), null, 2);
        assertThat(page).hasSize(2);
        TestRounds.assertWork(first.store());

        Sequence digit = first.generator().sequence("digit");
        TransactionTemplate transactions = first.bean(TransactionTemplate.class);
        for (int expected = 0; expected <= 9; expected++) {
            transactions.executeWithoutResult(status -> {
                digit.next();
                status.setRollbackOnly();
            });
            String committed = transactions.execute(status -> digit.next());
            assertThat(committed).isEqualTo(String.valueOf(expected));
        }
        assertThatThrownBy(() -> transactions.execute(status -> digit.next()))
                .isInstanceOf(SequenceExhaustedException.class);
    }

    static void assertRefused(TestDatabase database, String reason, String... settings) {
        assertThatThrownBy(() -> database.start(settings))
                .rootCause()
                .isInstanceOf(SequenceConfigurationException.class)
                .hasMessageContaining(reason);
    }
}
