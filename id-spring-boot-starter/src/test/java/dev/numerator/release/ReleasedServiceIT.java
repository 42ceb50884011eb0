package dev.numerator.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.numerator.SequenceGenerator;
import dev.numerator.client.Protocol;
import dev.numerator.release.Version.Running;
import dev.numerator.server.WebNode;
import dev.numerator.testing.Engine;
import dev.numerator.testing.FaultProxy;
import dev.numerator.testing.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Batches and shared widths, between today's code and the last release's client or server. */
class ReleasedServiceIT {

    private static final String RELEASE = "300135d";
    private static final String TOKEN = "the-token-of-the-neighbours";

    @AutoClose
    private final TestDatabase database = new TestDatabase(Engine.POSTGRESQL);

    private final List<String> routes = new CopyOnWriteArrayList<>();

    @Test
    void theClientMovesBetweenAReleasedAndAnUpgradedServer() throws Exception {
        try (Running old = Version.of(RELEASE).start(server());
                Running upgraded = Version.TODAY.start(server());
                FaultProxy toOld = watch(Integer.parseInt(old.call("port", "")));
                FaultProxy toUpgraded = watch(Integer.parseInt(upgraded.call("port", "")))) {
            toUpgraded.set(FaultProxy.Mode.REFUSED);
            try (Running client = Version.TODAY.start(client(toOld, toUpgraded))) {
                assertThat(Stream.of("a", "b").map(name -> client.call("number", name)))
                        .containsOnly("1");
                assertThat(routes).containsOnlyOnce(Protocol.RESERVE_BATCH).contains(Protocol.RESERVE);

                toUpgraded.set(FaultProxy.Mode.HEALTHY);
                toOld.set(FaultProxy.Mode.REFUSED);
                assertThat(client.call("number", "c")).isEqualTo("1");
                routes.clear();
                assertThat(client.call("number", "d")).isEqualTo("1");
                assertThat(routes).containsOnly(Protocol.RESERVE_BATCH);

                toOld.set(FaultProxy.Mode.HEALTHY);
                toUpgraded.set(FaultProxy.Mode.REFUSED);
                assertThat(client.call("number", "e")).isEqualTo("1");
            }
        }
    }

    @Test
    void aReleasedClientStopsAskingUnderAWidthThatItCannotLearn() throws Exception {
        try (WebNode server = WebNode.start(List.of(), server().toArray(String[]::new));
                FaultProxy proxy = watch(server.port());
                Running client = Version.of(RELEASE).start(client(proxy))) {
            SequenceGenerator own = server.context().getBean(SequenceGenerator.class);
            own.next("a", 3);

            client.call("number", "a");

            await().during(Duration.ofMillis(500)).until(() -> routes.size() < 30);
            assertThat(own.sequence("a").nextLongs(50)[49]).isLessThan(300);
        }
    }

    private FaultProxy watch(int port) throws Exception {
        FaultProxy proxy = new FaultProxy(port);
        proxy.cut(sent -> {
            if (sent.startsWith("POST ")) {
                routes.add(sent.split(" ", 3)[1].substring(Protocol.ROOT.length()));
            }
            return FaultProxy.Cut.NONE;
        });
        return proxy;
    }

    private List<String> server() {
        return properties(
                "logging.level.dev.numerator.access=warn",
                "numerator.server.enabled=true",
                "numerator.server.clients.shop.token=" + TOKEN,
                "numerator.server.clients.shop.sequences=a,b,c,d,e");
    }

    private List<String> client(FaultProxy... servers) {
        List<String> urls = Stream.of(servers)
                .map(proxy -> "http://127.0.0.1:" + proxy.port())
                .toList();
        return properties(
                "spring.main.web-application-type=none",
                "numerator.client.urls=" + String.join(",", urls),
                "numerator.client.token=" + TOKEN);
    }

    private List<String> properties(String... more) {
        List<String> properties = new ArrayList<>(List.of(database.properties()));
        properties.addAll(List.of(more));
        properties.add("numerator.timeout=20s");
        return properties;
    }
}
