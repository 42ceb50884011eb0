package dev.numerator.client;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.client.Batches.Answer;
import dev.numerator.client.Batches.Part;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Lease;
import dev.numerator.internal.spi.LeaseRequest;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.internal.table.HighWaterMarks;
import dev.numerator.store.CounterKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Ranges, workers and definitions from id servers. Any server can answer any call, as they share their databases. */
final class RemoteStore implements RangeStore, WorkerStore {

    private final Servers servers;
    private final Batches batches;
    private final HighWaterMarks<CounterKey> marks = new HighWaterMarks<>();

    RemoteStore(Servers servers) {
        this.servers = servers;
        this.batches = new Batches(servers);
    }

    @Override
    public void verify(Collection<? extends Definition> definitions) {
        servers.call(Protocol.PING, new Form(), true, reply -> reply);
        List<Part<Form>> parts = definitions.stream()
                .map(definition -> new Part<Form>(form(definition), reply -> reply))
                .toList();
        for (int done = 0; done < parts.size(); ) {
            List<Answer<Form>> answers = batches.sendFirst(Protocol.VERIFY_BATCH, parts.subList(done, parts.size()));
            if (answers.isEmpty()) {
                servers.call(Protocol.VERIFY, parts.get(done++).call(), true, reply -> reply);
            }
            Optional<RuntimeException> failure = answers.stream()
                    .flatMap(answer -> Stream.ofNullable(answer.failure()))
                    .max(Comparator.comparing(SequenceException::isRefusal));
            if (failure.isPresent()) {
                throw failure.get();
            }
            done += answers.size();
        }
    }

    @Override
    public void record(Definition definition) {
        servers.call(Protocol.RECORD, form(definition), reply -> reply);
    }

    /** A server of release 0.1.0 reads only the definition, and records no owner. */
    @Override
    public void claim(CounterKey key, Definition definition, long tableId) {
        servers.call(
                Protocol.RECORD, form(definition).with("scope", key.scope()).with("table", tableId), reply -> reply);
    }

    @Override
    public RangeSource open(CounterKey key, Definition definition) {
        return new RemoteCounter(servers, batches, marks, key, definition);
    }

    /** A give-back needs no call. The reservations go by name, so that a batch holds each definition once. */
    @Override
    public List<Outcome> run(List<Operation> operations) {
        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(operations.size(), Outcome.Plain.GIVEN_BACK));
        Map<Integer, Part<Range>> parts = new HashMap<>();
        for (int i = 0; i < operations.size(); i++) {
            RangeRequest request = operations.get(i).request();
            if (request != null) {
                parts.put(i, ((RemoteCounter) operations.get(i).source()).part(request));
            }
        }
        List<Map.Entry<Integer, Part<Range>>> sorted = parts.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().call().raw("name")))
                .toList();
        List<Outcome> reserved =
                reserve(sorted.stream().map(Map.Entry::getValue).toList());
        for (int i = 0; i < sorted.size(); i++) {
            outcomes.set(sorted.get(i).getKey(), reserved.get(i));
        }
        return outcomes;
    }

    /** A long round takes several batches. Ranges that have come are not lost to a later batch, nor held up for long. */
    private List<Outcome> reserve(List<Part<Range>> parts) {
        long until = System.nanoTime() + servers.timeoutNanos() / 3;
        List<Outcome> outcomes = new ArrayList<>();
        Outcome ofTheRest = Outcome.Plain.BUSY;
        try {
            while (outcomes.size() < parts.size() && (outcomes.isEmpty() || until - System.nanoTime() > 0)) {
                List<Answer<Range>> answers =
                        batches.sendFirst(Protocol.RESERVE_BATCH, parts.subList(outcomes.size(), parts.size()));
                if (answers.isEmpty()) {
                    ofTheRest = Outcome.Plain.ALONE;
                    break;
                }
                answers.forEach(answer -> outcomes.add(outcome(answer)));
            }
        } catch (SequenceUnavailableException e) {
            if (outcomes.isEmpty()) {
                throw e;
            }
            ofTheRest = new Outcome.Failed(e);
        }
        outcomes.addAll(Collections.nCopies(parts.size() - outcomes.size(), ofTheRest));
        return outcomes;
    }

    private static Outcome outcome(Answer<Range> answer) {
        RuntimeException failure = answer.failure();
        if (failure == null) {
            return new Outcome.Reserved(Objects.requireNonNull(answer.value()));
        }
        return failure instanceof SequenceLockException ? Outcome.Plain.BUSY : new Outcome.Failed(failure);
    }

    @Override
    public WorkerStore workers() {
        return this;
    }

    @Override
    public Lease lease(Definition definition, LeaseRequest request) {
        BitSet excluded = new BitSet();
        request.excluded().forEach(excluded::set);
        Form call = form(definition)
                .with("excluded", Base64.getUrlEncoder().withoutPadding().encodeToString(excluded.toByteArray()))
                .with("node", request.node())
                .with("now", request.now())
                .with("millis", request.millis());
        return servers.call(Protocol.LEASE, call, reply -> {
            int worker = (int) reply.number("worker", 0, request.workers() - 1);
            if (excluded.get(worker)) {
                throw new IllegalArgumentException("its worker is excluded");
            }
            long until = reply.number("until", request.now(), Long.MAX_VALUE);
            return new Lease(definition.name(), worker, reply.text("holder"), reply.number("after", -1, until), until);
        });
    }

    @Override
    public Optional<Lease> renew(Lease lease, long now, long millis) {
        Form call = form(lease).with("now", now).with("millis", millis);
        long until = servers.call(
                Protocol.RENEW, call, reply -> reply.has("until") ? reply.number("until", now, Long.MAX_VALUE) : -1);
        return until < 0
                ? Optional.empty()
                : Optional.of(new Lease(lease.name(), lease.worker(), lease.holder(), lease.after(), until));
    }

    @Override
    public void release(Lease lease, long lastUsed) {
        servers.call(Protocol.RELEASE, form(lease).with("used", lastUsed), reply -> reply);
    }

    static Form form(Definition definition) {
        return new Form().with("name", definition.name()).with("definition", definition.text());
    }

    private static Form form(Lease lease) {
        return new Form()
                .with("name", lease.name())
                .with("worker", lease.worker())
                .with("holder", lease.holder());
    }
}
