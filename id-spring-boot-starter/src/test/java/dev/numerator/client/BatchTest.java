package dev.numerator.client;

import static dev.numerator.client.Reservations.FIRST_TEN;
import static dev.numerator.client.Reservations.TEN;
import static dev.numerator.client.Reservations.failure;
import static dev.numerator.client.Reservations.range;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.internal.engine.SequenceEngine;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.server.WebNode;
import dev.numerator.server.WebNode.Answer;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Rounds of a client, against one real server. */
@ExtendWith(OutputCaptureExtension.class)
class BatchTest {

    private static final int DECLARED = 2_000;

    private static final TestDatabase database = new TestDatabase(Engine.H2);
    private static final WebNode server = Apps.server(
            database.properties(),
            "numerator.timeout=30s",
            "numerator.server.tinyid.enabled=true",
            "numerator.server.clients.shop.sequences=a,b,long,good,last,books,narrow,restored,far,misfit,lost,raw,"
                    + "by-client,by-node,for-released,bulk,for-tinyid,"
                    + IntStream.range(0, DECLARED).mapToObj(i -> "d" + i).collect(joining(",")),
            "numerator.sequences.narrow.pattern=N-{seq:2}",
            "numerator.sequences.books.type=gapless");
    private static final SequenceEngine own = server.context().getBean(SequenceEngine.class);

    @AutoClose
    private final FaultProxy proxy = new FaultProxy(server.port());

    @AutoClose
    private final Reservations client = new Reservations(proxy.port());

    private final AtomicInteger calls = Reservations.countCalls(proxy);

    BatchTest() throws IOException {}

    @AfterAll
    static void stop() {
        server.close();
        database.close();
    }

    @Test
    void aFullRoundIsOneCallAndGiveBacksAreNone() {
        List<Operation> round = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            round.addAll(client.tenants("b", i, i + 1));
            round.add(client.of("a", "{tenant}-{seq}", "tenant=t" + i, TEN.onlyNeeded()));
        }

        List<Outcome> outcomes = client.store.run(round);

        for (int i = 0; i < round.size(); i++) {
            assertThat(range(outcomes.get(i)).last()).isEqualTo(i % 2 == 0 ? 10 : 1);
        }
        assertThat(client.run(Operation.giveBack(round.get(0).source(), 1))).containsExactly(Outcome.Plain.GIVEN_BACK);
        assertThat(calls).hasValue(1);
    }

    @Test
    void aRoundOfLongScopesIsSplit() {
        String pattern = "{a}-{b}-{c}-{seq}";
        String wide = "租".repeat(20);
        List<Operation> round = IntStream.range(0, 1_000)
                .mapToObj(i -> client.of("long", pattern, "a=" + wide + ";b=" + wide + ";c=" + i, TEN))
                .toList();

        assertThat(client.store.run(round)).hasSize(1_000).containsOnly(FIRST_TEN);
        assertThat(calls).hasValueBetween(6, 8);
    }

    @Test
    void eachCounterHasItsOwnOutcomeAndLogLine(CapturedOutput log) {
        Operation restored = client.plain("restored");
        client.run(restored);
        database.jdbc().update("UPDATE numerator_sequence SET high_water = 2 WHERE name = 'restored'");
        own.sequence("narrow").advanceTo(99);
        LoggingSystem logging = server.context().getBean(LoggingSystem.class);
        logging.setLogLevel("dev.numerator.access", LogLevel.INFO);
        calls.set(0);

        List<Outcome> outcomes = client.run(
                client.plain("good"),
                client.plain("unlisted"),
                client.plain("books"),
                client.plain("narrow"),
                restored,
                client.of("far", "{seq:6}", "", new RangeRequest(1, 1, 0, 999_990, 999_999, 999_999)),
                client.of("misfit", "{seq}", "tenant=a", TEN),
                Operation.giveBack(restored.source(), 0),
                client.plain("last"));
        logging.setLogLevel("dev.numerator.access", LogLevel.WARN);

        assertThat(calls).hasValue(1);
        assertThat(List.of(outcomes.get(0), outcomes.get(8))).containsOnly(FIRST_TEN);
        assertThat(failure(outcomes.get(1)))
                .isInstanceOf(SequenceConfigurationException.class)
                .hasMessageContainingAll("'unlisted'", "may not use");
        assertThat(failure(outcomes.get(2))).hasMessageContainingAll("'books'", "gapless");
        assertThat(failure(outcomes.get(3))).isInstanceOf(SequenceExhaustedException.class);
        assertThat(failure(outcomes.get(4)))
                .isInstanceOfSatisfying(
                        SequenceSuspendedException.class,
                        e -> assertThat(e.getHighestReserved()).isEqualTo(10));
        assertThat(failure(outcomes.get(5))).hasMessageContaining("90%");
        assertThat(failure(outcomes.get(6))).hasMessageContaining("do not fit");
        assertThat(outcomes.get(7)).isEqualTo(Outcome.Plain.GIVEN_BACK);
        assertThat(log)
                .contains(
                        "client=\"shop\" sequence=\"good\" count=10 status=200",
                        "sequence=\"last\" count=10 status=200",
                        "sequence=\"unlisted\" count=0 status=403",
                        "sequence=\"restored\" count=0 status=409",
                        "sequence=\"misfit\" count=0 status=400");
        assertThat(database.jdbc().queryForList("SELECT name FROM numerator_sequence", String.class))
                .doesNotContain("unlisted", "far", "misfit");

        assertThatThrownBy(() -> own.nextLong("restored")).isInstanceOf(SequenceSuspendedException.class);
        restored.source().advanceTo(500);
        assertThat(range(client.run(restored).get(0)).first()).isEqualTo(501);
    }

    @Test
    void aLostReplyDropsEveryRangeOfTheRound() {
        List<Operation> round = client.tenants("lost", 0, 5);
        proxy.cut(sent -> sent.contains("seen=") ? FaultProxy.Cut.AFTER : FaultProxy.Cut.NONE);
        assertThatThrownBy(() -> client.store.run(round)).isInstanceOf(SequenceUnavailableException.class);

        proxy.cut(sent -> FaultProxy.Cut.NONE);
        assertThat(client.store.run(round))
                .allSatisfy(outcome -> assertThat(range(outcome).first()).isEqualTo(11));
    }

    @Test
    void startUpChecksThousandsOfDefinitionsInAFewCallsAndNamesTheBadOne() {
        List<Definition> definitions = new ArrayList<>();
        for (int i = 0; i < DECLARED; i++) {
            definitions.add(new Reservations.Text("d" + i, Reservations.definition("D" + i + "-{seq:6}")));
        }
        client.store.verify(definitions);
        assertThat(calls).hasValueBetween(3, 8);

        String other = Reservations.definition("D1500-{seq:6}").replace("DECIMAL", "CROCKFORD32");
        client.store.record(new Reservations.Text("d1500", other));
        assertThatThrownBy(() -> client.store.verify(definitions))
                .isInstanceOf(SequenceConfigurationException.class)
                .hasMessageContaining("numerator.sequences.d1500.");
    }

    @Test
    void refusesABatchBeyondItsLimits() throws Exception {
        String line = call("raw").encode() + "\n";
        assertThat(post(Protocol.RESERVE_BATCH, line + "\n".repeat(1_000), "9000")
                        .body())
                .contains("1 to 1000 lines");
        assertThat(post(Protocol.RESERVE_BATCH, line + "x".repeat(65_536), "9000")
                        .status())
                .isEqualTo(413);
        assertThat(post(Protocol.RESERVE_BATCH, line, "soon").body()).contains("Numerator-Wait must be");
        assertThat(post(Protocol.RESERVE_BATCH, "held=0", "9000").body()).contains("name is missing");

        assertThat(post(Protocol.RESERVE_BATCH, line + "held=-1\nheld=0\n", "9000")
                        .body()
                        .lines())
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("status=200&after=0&count=100&stride=1"),
                        second -> assertThat(second).startsWith("status=400").contains("held+must+be"),
                        third -> assertThat(third).startsWith("status=200&after=100&count=100&stride=1"),
                        end -> assertThat(end).isEqualTo("ok=true"));
    }

    @Test
    void aClientsWidthBindsTheServer() {
        try (Node narrow = Apps.client(Apps.url(proxy.port()))) {
            assertThat(narrow.generator().next("by-client", 3)).isEqualTo("001");
        }
        own.nextLong("by-client");
        await().until(own::isQuiet);

        assertThat(highWater("by-client")).isLessThan(30);
    }

    @Test
    void aClientKeepsToAnotherNodesWidthAndStopsAsking() {
        own.next("by-node", 3);
        try (Node wide = Apps.client(Apps.url(proxy.port()), "numerator.reserve=1h")) {
            SequenceEngine engine = wide.bean(SequenceEngine.class);
            for (int i = 0; i < 5; i++) {
                engine.nextLong("by-node");
            }
            await().until(engine::isQuiet);

            assertThat(calls).hasValueLessThan(10);
            assertThat(highWater("by-node")).isLessThan(40);
        }
        Operation probe = client.plain("by-node");
        client.run(probe);
        assertThat(probe.source().width()).isEqualTo(999);
    }

    @Test
    void anotherNodesWidthDoesNotBreakUpWhatACallerWaitsFor() {
        own.next("bulk", 3);
        RangeRequest many = new RangeRequest(5_000, 5_000, 0, 0, Long.MAX_VALUE, Long.MAX_VALUE);

        assertThat(range(client.run(client.of("bulk", "{seq}", "", many)).get(0))
                        .count())
                .isEqualTo(5_000);
    }

    /** It would answer an empty range by asking again at once. */
    @Test
    void aReleasedClientsPrefetchGetsItsShareOfAnotherNodesWidth() throws Exception {
        own.next("for-released", 3);
        Form prefetch = call("for-released").with("needed", 0).with("held", 20);

        assertThat(Form.parse(post(Protocol.RESERVE, prefetch.encode(), "9000").body())
                        .number("count", 0, 100))
                .isBetween(1L, 9L);
        assertThat(post(Protocol.RESERVE, prefetch.with("larger", true).encode(), "9000")
                        .body())
                .contains("count=0&", "width=999&");
    }

    @Test
    void tinyidsSegmentKeepsToAnotherNodesWidth() throws Exception {
        own.next("for-tinyid", 3);
        String path = "/tinyid/id/nextSegmentId?bizType=for-tinyid&token=" + Apps.TOKEN;

        Answer segment = WebNode.send(server.request(path));

        assertThat(segment.<Integer>at("data.maxId") - segment.<Integer>at("data.currentId"))
                .isBetween(1, 9);
    }

    private static Form call(String name) {
        return Form.parse("scope=&period=&needed=1&wanted=100&held=0&above=0&seen=-1")
                .with("name", name)
                .with("definition", Reservations.definition("{seq}"))
                .with("width", Long.MAX_VALUE);
    }

    private static Answer post(String route, String body, String wait) throws Exception {
        return WebNode.send(server.request(Protocol.ROOT + route)
                .header("Authorization", "Bearer " + Apps.TOKEN)
                .header("Content-Type", route.equals(Protocol.RESERVE) ? Form.MEDIA_TYPE : Protocol.BATCH_TYPE)
                .header(Protocol.WAIT_HEADER, wait)
                .POST(BodyPublishers.ofString(body)));
    }

    private static long highWater(String name) {
        return database.jdbc()
                .queryForObject("SELECT high_water FROM numerator_sequence WHERE name = ?", Long.class, name);
    }
}
