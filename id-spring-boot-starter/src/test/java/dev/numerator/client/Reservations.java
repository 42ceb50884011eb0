package dev.numerator.client;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.store.CounterKey;
import dev.numerator.testing.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A client's store with no engine above it, so that a test decides what each round holds. */
final class Reservations implements AutoCloseable {

    static final RangeRequest TEN = new RangeRequest(1, 10, 0, 0, Long.MAX_VALUE, Long.MAX_VALUE);
    static final Outcome FIRST_TEN = new Outcome.Reserved(new Range(0, 10, 1));

    final RangeStore store;
    private final Servers servers;

    Reservations(Duration timeout, int... ports) {
        servers = new Servers(IntStream.of(ports).mapToObj(Apps::url).toList(), Apps.TOKEN, timeout);
        servers.start();
        store = new RemoteStore(servers);
    }

    Reservations(int... ports) {
        this(Duration.ofSeconds(30), ports);
    }

    /** Counts the HTTP calls that pass the proxy. */
    static AtomicInteger countCalls(FaultProxy proxy) {
        AtomicInteger calls = new AtomicInteger();
        proxy.cut(sent -> {
            calls.addAndGet(sent.startsWith("POST ") ? 1 : 0);
            return FaultProxy.Cut.NONE;
        });
        return calls;
    }

    static String definition(String pattern) {
        return "source=segment reset=NEVER fiscal-year-start=--01-01 alphabet=DECIMAL check=LUHN widen=false key=none"
                + " pattern=" + pattern;
    }

    Operation of(String name, String pattern, String scope, RangeRequest request) {
        Definition definition = new Text(name, definition(pattern));
        return Operation.reserve(store.open(new CounterKey(name, scope, ""), definition), request);
    }

    Operation plain(String name) {
        return of(name, "{seq}", "", TEN);
    }

    /** Ten values for each of the tenants t{from} to t{to - 1}. */
    List<Operation> tenants(String name, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> of(name, "{tenant}-{seq}", "tenant=t" + i, TEN))
                .toList();
    }

    List<Outcome> run(Operation... operations) {
        return store.run(List.of(operations));
    }

    static RuntimeException failure(Outcome outcome) {
        return ((Outcome.Failed) outcome).failure();
    }

    static Range range(Outcome outcome) {
        return ((Outcome.Reserved) outcome).range();
    }

    @Override
    public void close() {
        servers.close();
    }

    record Text(String name, String text) implements Definition {

        @Override
        public void checkAgainst(List<String> recorded) {
            throw new AssertionError("Only the server compares definitions.");
        }
    }
}
