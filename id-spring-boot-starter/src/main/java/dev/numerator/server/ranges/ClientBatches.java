package dev.numerator.server.ranges;

import dev.numerator.SequenceException;
import dev.numerator.client.Form;
import dev.numerator.client.Protocol;
import dev.numerator.internal.definition.ClientDefinition;
import dev.numerator.internal.definition.CompiledCatalog;
import dev.numerator.internal.segment.Loan;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.server.Call;
import dev.numerator.server.Refusal;
import dev.numerator.server.Reply;
import dev.numerator.server.ranges.ClientRanges.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * Answers many calls of one route, sent as the lines of one request. A line has the fields of the line before, unless it
 * gives them again. Each line is authorized, answered and logged by itself, so a bad one never fails the others.
 */
record ClientBatches(CompiledCatalog catalog, RangeStore store, ClientRanges ranges, ClientFailures failures) {

    private static final class Line {

        final String name;
        final Form reply = new Form().with("status", 200);
        long count;

        Line(String name) {
            this.name = name;
        }
    }

    Reply reserve(Call call, String body) {
        Duration wait = ClientRanges.longestWait(call);
        List<Line> lines = new ArrayList<>();
        Map<Line, Reservation> valid = read(call, body, lines, ranges::read);
        // They start only now, and together, so that they share a round.
        Map<Line, Loan> loans = new LinkedHashMap<>();
        valid.forEach((line, reservation) -> loans.put(line, reservation.start(Loan.Retries.NONE)));
        Loan.await(loans.values(), wait);
        valid.forEach((line, reservation) -> {
            try {
                line.count = reservation.write(
                        Objects.requireNonNull(loans.get(line)).range(), line.reply);
            } catch (RuntimeException e) {
                refuse(line, e);
            }
        });
        return reply(call, lines);
    }

    /** The store stops at the first definition that it refuses. The other names then get 503, as they are unchecked. */
    Reply verify(Call call, String body) {
        List<Line> lines = new ArrayList<>();
        Map<Line, ClientDefinition> valid = read(call, body, lines, (definition, form) -> definition);
        try {
            store.verify(valid.values());
        } catch (RuntimeException e) {
            String named = e instanceof SequenceException failure ? failure.getSequenceName() : null;
            boolean blamesOne = valid.keySet().stream().anyMatch(line -> line.name.equals(named));
            for (Line line : valid.keySet()) {
                if (blamesOne && !line.name.equals(named)) {
                    line.reply.with("status", 503);
                } else {
                    refuse(line, e);
                }
            }
        }
        return reply(call, lines);
    }

    /** Adds each line of the body to {@code lines}. Returns what the reader makes of the valid ones, and refuses the rest. */
    private <T> Map<Line, T> read(
            Call call, String body, List<Line> lines, BiFunction<ClientDefinition, Form, T> reader) {
        List<String> texts = body.lines().limit(Protocol.MAX_BATCH_LINES + 1).toList();
        if (texts.isEmpty() || texts.size() > Protocol.MAX_BATCH_LINES) {
            throw new Refusal(400, "A batch must have 1 to " + Protocol.MAX_BATCH_LINES + " lines.");
        }
        Map<List<String>, ClientDefinition> definitions = new HashMap<>();
        Map<Line, T> valid = new LinkedHashMap<>();
        Form form = ClientRoutes.form("");
        for (String text : texts) {
            Line line = new Line(form.withAll(Form.parse(text)).text("name"));
            lines.add(line);
            try {
                call.authorize(line.name, catalog);
                ClientDefinition definition = definitions.computeIfAbsent(
                        List.of(line.name, form.raw("definition")), absent -> ClientRoutes.definition(catalog, form));
                valid.put(line, reader.apply(definition, form));
            } catch (RuntimeException e) {
                refuse(line, e);
            }
        }
        return valid;
    }

    private void refuse(Line line, RuntimeException failure) {
        line.reply.withAll(failures.refuseLine(line.name, failure));
    }

    private static Reply reply(Call call, List<Line> lines) {
        StringBuilder body = new StringBuilder();
        for (Line line : lines) {
            call.logPart(line.name, line.count, (int) line.reply.number("status", 200, 599));
            body.append(line.reply.encode()).append('\n');
        }
        return new Reply(200, Protocol.BATCH_TYPE, body + "ok=true");
    }
}
