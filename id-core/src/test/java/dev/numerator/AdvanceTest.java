package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.LocalDate;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AdvanceTest extends NodeTest {

    @Test
    void raisesAndNeverLowers() {
        Numerator node = node();
        Sequence id = node.sequence("id");
        id.advanceTo(500);
        id.advanceTo(100);
        assertThat(id.nextLong()).isEqualTo(501);
        id.advanceTo(100);
        assertThat(id.nextLong()).isEqualTo(502);
        id.advanceTo(510);
        assertThat(id.nextLong()).isEqualTo(511);
        node.close();
        assertThat(node().nextLong("id")).isEqualTo(512);
    }

    @Test
    void aNeighbourCannotGiveBackBelowIt() {
        Numerator a = node();
        a.nextLong("id");
        Numerator b = node();
        b.sequence("id").advanceTo(50);
        a.close();
        b.close();
        assertThat(node().nextLong("id")).isEqualTo(101);
    }

    @Test
    void cutsARangeThatIsOnItsWay() throws Exception {
        Sequence id =
                node(SequenceDefinition.named("id").step(10L).maxStep(10L)).sequence("id");
        id.nextLong();
        CountDownLatch release = new CountDownLatch(1);
        rows.afterCommit = waitFor(release, Duration.ofSeconds(10));
        id.nextLongs(5);
        until(() -> rows.highWater("id") == 20);
        Future<?> advanced = callers.submit(() -> id.advanceTo(15));
        release.countDown();
        advanced.get();
        assertThat(id.nextLong()).isEqualTo(16);
    }

    @Test
    void actsOnOneCounter() {
        Sequence doc = node(pattern("doc", "{shop}/{date:yyyy}/{seq:4}")).sequence("doc");
        Sequence lastYear = doc.with("shop", "a").on(LocalDate.of(2026, 5, 5));
        lastYear.advanceTo(70);
        assertThat(lastYear.next()).isEqualTo("a/2026/0071");
        assertThat(doc.with("shop", "a").next()).isEqualTo("a/2027/0001");
        assertThatThrownBy(() -> doc.advanceTo(1)).hasMessageContaining("{shop} has no value");
        assertThatThrownBy(() -> lastYear.advanceTo(10_000)).hasMessageContaining("from 0 to 9999");
        assertThatThrownBy(() -> lastYear.advanceTo(-1)).hasMessageContaining("from 0 to 9999");
    }
}
