package dev.numerator.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.numerator.SequenceUnavailableException;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.FaultProxy.Mode;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class GaplessOutageIT {

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
    @Timeout(value = 40, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aCallToAFrozenServerEndsAndLeavesNoGap(Engine engine) throws Exception {
        try (TestDatabase database = new TestDatabase(engine);
                FaultProxy proxy = FaultProxy.before(database);
                Node node = database.start(
                        "spring.datasource.url=" + proxy.reroute(database.url())
                                + (engine == Engine.POSTGRESQL ? "?cancelSignalTimeout=1" : ""),
                        "numerator.timeout=1s",
                        "numerator.sequences.invoice.type=gapless")) {
            PlatformTransactionManager manager = node.bean(PlatformTransactionManager.class);
            TransactionTemplate transactions = new TransactionTemplate(manager);
            assertThat(transactions.<Long>execute(status -> node.generator().nextLong("invoice")))
                    .isEqualTo(1);

            TransactionStatus open = manager.getTransaction(null);
            proxy.set(Mode.FROZEN);
            assertThat(catchThrowable(() -> node.generator().nextLong("invoice")))
                    .isInstanceOf(SequenceUnavailableException.class);
            proxy.set(Mode.HEALTHY);
            assertThat(catchThrowable(() -> manager.commit(open))).isNotNull();

            assertThat(transactions.<Long>execute(status -> node.generator().nextLong("invoice")))
                    .isEqualTo(2);
        }
    }
}
