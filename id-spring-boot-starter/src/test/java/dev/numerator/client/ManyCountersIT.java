package dev.numerator.client;

import static dev.numerator.client.Reservations.FIRST_TEN;
import static dev.numerator.client.Reservations.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.numerator.Sequence;
import dev.numerator.SequenceLockException;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.server.WebNode;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.Node;
import dev.numerator.testing.TestDatabase;
import dev.numerator.testing.Together;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many counters behind an id server, on real databases. */
class ManyCountersIT {

    private static final String NAMES = "numerator.server.clients.shop.sequences=invoice,order,free,unknown";
    private static final String PATIENT = "numerator.timeout=30s";

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void coldCountersShareCallsAndStatements(Engine engine) throws Exception {
        try (TestDatabase database = new TestDatabase(engine);
                FaultProxy link = FaultProxy.before(database);
                WebNode server = server(database, link);
                FaultProxy proxy = new FaultProxy(server.port());
                Reservations rounds = new Reservations(proxy.port());
                Reservations direct = new Reservations(server.port());
                Node client = Apps.client(
                        Apps.url(proxy.port()), PATIENT, "numerator.sequences.invoice.pattern={tenant}-{seq}")) {
            AtomicInteger calls = Reservations.countCalls(proxy);
            AtomicInteger packets = new AtomicInteger();
            link.cut(sent -> {
                packets.incrementAndGet();
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                return FaultProxy.Cut.NONE;
            });

            for (int from = 0; from < 2_000; from += 1_000) {
                assertThat(rounds.store.run(rounds.tenants("invoice", from, from + 1_000)))
                        .containsOnly(FIRST_TEN);
            }
            assertThat(calls.getAndSet(0)).isEqualTo(2);
            assertThat(packets.getAndSet(0)).as("packets to the database").isLessThan(200);

            Sequence invoices = client.generator().sequence("invoice");
            assertThat(Together.run(500, i -> invoices.with("tenant", "u" + i).next()))
                    .allMatch(serial -> serial.endsWith("-1"));
            assertThat(calls).hasValueLessThan(100);

            packets.set(0);
            // Each opens a connection. So many at once fit Tomcat's backlog, but not the proxy's.
            List<Operation> singles = direct.tenants("invoice", 2_000, 2_090);
            assertThat(Together.run(singles.size(), i -> singles.get(i).runAlone()))
                    .containsOnly(FIRST_TEN);
            assertThat(packets).as("a call by itself takes three").hasValueLessThan(2 * singles.size());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void lockedRowsAreBusyAndHoldUpNoOther(Engine engine) throws Exception {
        try (TestDatabase database = new TestDatabase(engine);
                WebNode server = Apps.server(database.properties(), NAMES);
                Reservations client = new Reservations(server.port());
                Connection holder = database.jdbc().getDataSource().getConnection();
                Statement statement = holder.createStatement()) {
            List<Operation> round = client.tenants("invoice", 0, 50);
            client.store.run(round);
            holder.setAutoCommit(false);
            for (int i = 0; i < 40; i++) {
                statement.execute("UPDATE numerator_sequence SET version = version + 1"
                        + " WHERE name = 'invoice' AND scope_key = 'tenant=t" + i + "' AND period_key = ''");
            }

            for (int again = 0; again < 2; again++) {
                List<Outcome> outcomes = client.store.run(round);
                assertThat(outcomes.subList(0, 40)).containsOnly(Outcome.Plain.BUSY);
                assertThat(outcomes.subList(40, 50)).hasOnlyElementsOfType(Outcome.Reserved.class);
            }
            Together.run(40, i -> assertThatThrownBy(round.get(i)::runAlone).isInstanceOf(SequenceLockException.class));
            assertThat(client.run(client.plain("free"))).containsExactly(FIRST_TEN);

            holder.rollback();
            assertThat(range(round.get(0).runAlone()).first()).isGreaterThan(10);
        }
    }

    @Test
    void aSharedLegacyTableAnswersInTheSameCallEvenWithALockedRow() throws Exception {
        try (TestDatabase database = new TestDatabase(Engine.POSTGRESQL)) {
            database.jdbc().execute("""
                    CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT, step INT);
                    INSERT INTO leaf_alloc VALUES ('order', 1001, 10), ('free', 1, 10)""");
            try (WebNode server = Apps.server(database.properties(), NAMES, "numerator.legacy.table=leaf");
                    Reservations client = new Reservations(server.port());
                    Connection holder = database.jdbc().getDataSource().getConnection();
                    Statement statement = holder.createStatement()) {
                Operation tenant = client.tenants("invoice", 0, 1).get(0);

                List<Outcome> outcomes = client.run(client.plain("order"), client.plain("unknown"), tenant);

                assertThat(range(outcomes.get(0)).first()).isEqualTo(1001);
                assertThat(Reservations.failure(outcomes.get(1))).hasMessageContaining("refused");
                assertThat(outcomes.get(2)).isEqualTo(FIRST_TEN);

                holder.setAutoCommit(false);
                statement.execute("UPDATE leaf_alloc SET step = 10 WHERE biz_tag = 'order'");
                assertThat(client.run(client.plain("order"), client.plain("free")))
                        .containsExactly(Outcome.Plain.BUSY, FIRST_TEN);
            }
        }
    }

    /** The server answers before the client gives it up, and the client then tries the other. */
    @Test
    void aRoundMovesOnFromAServerWhoseDatabaseIsFrozen() throws Exception {
        try (TestDatabase database = new TestDatabase(Engine.POSTGRESQL);
                FaultProxy first = FaultProxy.before(database);
                FaultProxy second = FaultProxy.before(database);
                WebNode one = server(database, first);
                WebNode two = server(database, second);
                Reservations alone = new Reservations(Duration.ofSeconds(2), one.port());
                Reservations client = new Reservations(Duration.ofSeconds(3), one.port(), two.port())) {
            List<Operation> round = client.tenants("invoice", 0, 20);
            List<Outcome> all = new ArrayList<>();
            for (FaultProxy frozen : List.of(second, first)) {
                second.set(FaultProxy.Mode.HEALTHY);
                frozen.set(FaultProxy.Mode.FROZEN);
                List<Outcome> outcomes = client.store.run(round);
                assertThat(outcomes).hasOnlyElementsOfType(Outcome.Reserved.class);
                all.add(outcomes.get(0));
            }
            assertThat(range(all.get(1)).first())
                    .isGreaterThan(range(all.get(0)).last());

            assertThatThrownBy(() -> alone.run(alone.plain("free"))).hasMessageContaining("status 503");
            first.set(FaultProxy.Mode.HEALTHY);
        }
    }

    private static WebNode server(TestDatabase database, FaultProxy link) {
        return Apps.server(
                database.properties(), "spring.datasource.url=" + link.reroute(database.url()), NAMES, PATIENT);
    }
}
