package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.table.TableStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
        CountDownLatch reserved = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        // Held up outside the store, which lets no advance overtake a reservation that is still inside it.
        RangeStore store = afterEachCall(RangeStore.class, new TableStore(rows), result -> {
            if (List.of(new Outcome.Reserved(new Range(10, 10, 1))).equals(result)) {
                reserved.countDown();
                waitFor(release, Duration.ofMinutes(1)).run();
            }
        });
        SequenceCatalog catalog = SequenceCatalog.of(
                ZoneOffset.UTC, List.of(SequenceDefinition.named("id").step(10L).maxStep(10L)));
        Sequence id = start(new Numerator.Builder(store, catalog).clock(clock)).sequence("id");
        id.nextLong();
        id.nextLongs(5);
        assertThat(reserved.await(10, TimeUnit.SECONDS)).isTrue();

        id.advanceTo(15);
        release.countDown();

        assertThat(id.nextLong()).isEqualTo(16);
    }

    /** Shows the observer each result of the store, and of the sources that it opens, before the caller gets it. */
    private static <T> T afterEachCall(Class<T> type, T target, Consumer<Object> observer) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            Object result = method.invoke(target, arguments);
            observer.accept(result);
            return result;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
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
