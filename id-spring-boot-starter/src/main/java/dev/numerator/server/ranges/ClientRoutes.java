package dev.numerator.server.ranges;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.client.Form;
import dev.numerator.client.Protocol;
import dev.numerator.internal.definition.ClientDefinition;
import dev.numerator.internal.definition.CompiledCatalog;
import dev.numerator.internal.engine.SequenceEngine;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.server.Call;
import dev.numerator.server.Refusal;
import dev.numerator.server.Reply;
import dev.numerator.server.Routes;
import dev.numerator.store.CounterKey;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;

/** Answers the calls of Numerator's own client. Each is a {@link Form}, and each field is bounded before a store sees it. */
final class ClientRoutes implements Routes {

    /** Stands for the scope if a client names no table, as in release 0.1.0. No real counter has this scope. */
    private static final String ANY_CLIENT = "a client";

    private final CompiledCatalog catalog;
    private final RangeStore store;
    private final ClientRanges ranges;
    private final ClientLeases leases;
    private final ClientFailures failures = new ClientFailures();
    private final ClientBatches batches;

    ClientRoutes(
            ObjectProvider<SequenceEngine> engine, CompiledCatalog catalog, RangeStore store, ClientLeases leases) {
        this.catalog = catalog;
        this.store = store;
        this.ranges = new ClientRanges(engine);
        this.leases = leases;
        this.batches = new ClientBatches(catalog, store, ranges, failures);
    }

    @Override
    public boolean serves(String path) {
        return path.startsWith(Protocol.ROOT) && Protocol.ROUTES.contains(path.substring(Protocol.ROOT.length()));
    }

    @Override
    public Reply answer(Call call) throws IOException {
        call.route("POST", call.path);
        String route = call.path.substring(Protocol.ROOT.length());
        String body = new String(call.body(), StandardCharsets.UTF_8);
        if (route.equals(Protocol.VERIFY_BATCH)) {
            return batches.verify(call, body);
        } else if (route.equals(Protocol.RESERVE_BATCH)) {
            return batches.reserve(call, body);
        }
        Form form = form(body);
        Form reply = new Form();
        if (!route.equals(Protocol.PING)) {
            String name = form.text("name");
            try {
                call.authorize(name, catalog);
                perform(route, call, form, reply);
            } catch (RuntimeException e) {
                throw failures.refuseCall(name, e, call.response);
            }
        }
        return new Reply(200, Form.MEDIA_TYPE, reply.with("ok", true).encode());
    }

    private void perform(String route, Call call, Form form, Form reply) {
        switch (route) {
            case Protocol.VERIFY -> store.verify(List.of(definition(catalog, form)));
            case Protocol.RECORD -> record(definition(catalog, form), form);
            case Protocol.RESERVE -> ranges.reserve(call, definition(catalog, form), form, reply);
            case Protocol.ADVANCE -> ranges.advance(definition(catalog, form), form);
            case Protocol.LEASE -> leases.lease(definition(catalog, form), form, reply);
            case Protocol.RENEW -> leases.renew(form, reply);
            case Protocol.RELEASE -> leases.release(form);
            default -> throw new IllegalStateException("No answer for " + route);
        }
    }

    /** A gapless name is marked as living with a client, so that this server never issues it as a segment sequence. */
    private void record(ClientDefinition definition, Form form) {
        if (!definition.isGapless()) {
            store.record(definition);
        } else if (form.has("table")) {
            CounterKey key = new CounterKey(definition.name(), form.text("scope"), "");
            store.claim(checked(() -> definition.checkScope(key)), definition, form.number("table", 0, Long.MAX_VALUE));
        } else {
            // No table has the id 0.
            store.claim(new CounterKey(definition.name(), ANY_CLIENT, ""), definition, 0);
        }
    }

    static ClientDefinition definition(CompiledCatalog catalog, Form form) {
        return checked(() -> ClientDefinition.read(catalog, form.text("name"), form.text("definition")));
    }

    static Form form(String text) {
        return Form.parse(text).failingWith(problem -> new Refusal(400, "The form is not valid: " + problem + "."));
    }

    /** Runs a check of the caller's input. It involves no store, so its whole message may be shown. */
    static <T> T checked(Supplier<T> check) {
        try {
            return check.get();
        } catch (SequenceException e) {
            throw e instanceof SequenceConfigurationException ? e : new Refusal(400, Protocol.problem(e));
        }
    }
}
