package dev.numerator.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.ChildJvm;
import dev.numerator.testing.ChildNode;
import dev.numerator.testing.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.support.TransactionTemplate;

/** By default H2 writes a commit to its file up to half a second late. Each kill falls within that time. */
class H2CrashTest {

    private static final int ROUNDS = 4;
    private static final String DRAWING = "Drawing";

    /** One type at a time, because either's write to the file would cover for the other. */
    @ParameterizedTest
    @ValueSource(strings = {"segment", "gapless"})
    void nothingRepeatsAfterKill(String type, @TempDir Path folder) throws Exception {
        Path ledger = folder.resolve("ledger");
        List<String> arguments = List.of(
                ledger.toString(),
                "spring.datasource.url=jdbc:h2:file:" + folder.resolve("shop"),
                "numerator.sequences.order.type=" + type);
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            try (ChildJvm child = new ChildJvm(folder.resolve(round + ".log"), Shop.class, arguments)) {
                child.awaitOutput(DRAWING);
                Thread.sleep(random.nextInt(200));
                child.kill();
            }
        }

        assertThat(Ledger.read(ledger)).hasSizeGreaterThanOrEqualTo(ROUNDS);
        assertThat(Ledger.repeats(Ledger.read(ledger))).isEmpty();
    }

    /** Records each number once its transaction has committed. */
    public static final class Shop {

        private Shop() {}

        public static void main(String[] arguments) throws IOException, InterruptedException {
            Ledger ledger = new Ledger(arguments[0]);
            Node node = ChildNode.start(context -> {}, List.of(arguments).subList(1, arguments.length));
            TransactionTemplate transaction = node.bean(TransactionTemplate.class);
            while (true) {
                ledger.add(
                        "order", transaction.execute(status -> node.generator().next("order")));
                System.out.println(DRAWING);
                Thread.sleep(1);
            }
        }
    }
}
