package dev.numerator.server.ranges;

import dev.numerator.client.Form;
import dev.numerator.client.Protocol;
import dev.numerator.internal.definition.ClientDefinition;
import dev.numerator.internal.engine.SequenceEngine;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.internal.segment.Loan;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.server.Call;
import dev.numerator.server.Refusal;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;

/** Reads a client's calls about one counter, and words their replies. */
record ClientRanges(ObjectProvider<SequenceEngine> engine) {

    /**
     * A reservation whose fields have been checked.
     *
     * @param released whether the client is of release 0.1.0
     */
    record Reservation(LentCounter counter, RangeRequest asked, long seen, boolean released) {

        Loan start(Loan.Retries retries) {
            return counter.reserve(asked, seen, !released, retries);
        }

        /** Returns how many values the reply grants. */
        long write(Range range, Form reply) {
            // A legacy table grants a whole step. A client of release 0.1.0 drops a range that is larger than it asked
            // for.
            long count = released ? Math.min(range.count(), Math.max(asked.needed(), asked.wanted())) : range.count();
            reply.with("after", range.after()).with("count", count).with("stride", range.stride());
            reply.with("width", counter.width());
            return count;
        }
    }

    Reservation read(ClientDefinition definition, Form form) {
        LentCounter counter = counter(definition, form);
        RangeRequest asked = new RangeRequest(
                form.number("needed", 0, Protocol.MAX_NEEDED),
                form.number("wanted", 0, Protocol.MAX_RANGE),
                form.number("held", 0, Long.MAX_VALUE),
                form.number("above", -1, Long.MAX_VALUE),
                counter.max(),
                form.number("width", 0, Long.MAX_VALUE));
        return new Reservation(counter, asked, form.number("seen", -1, counter.max()), !form.has("larger"));
    }

    void reserve(Call call, ClientDefinition definition, Form form, Form reply) {
        Duration wait = longestWait(call);
        Reservation reservation = read(definition, form);
        Loan loan = reservation.start(Loan.Retries.WHILE_BUSY);
        Loan.await(List.of(loan), wait);
        call.count(reservation.write(loan.range(), reply));
    }

    void advance(ClientDefinition definition, Form form) {
        LentCounter counter = counter(definition, form);
        counter.advanceTo(form.number("value", 0, counter.max()));
    }

    /** How long the client waits for the reply. The server's own timeout applies too. */
    static Duration longestWait(Call call) {
        String millis = call.request.getHeader(Protocol.WAIT_HEADER);
        if (millis != null && !millis.matches("\\d{1,9}")) {
            throw new Refusal(400, Protocol.WAIT_HEADER + " must be a number of milliseconds, of up to 9 digits.");
        }
        return millis == null ? Loan.UNTIL_TIMEOUT : Duration.ofMillis(Long.parseLong(millis));
    }

    private LentCounter counter(ClientDefinition definition, Form form) {
        CounterKey key = new CounterKey(definition.name(), form.text("scope"), form.text("period"));
        LentCounter.Bounds bounds = ClientRoutes.checked(() -> definition.bounds(key));
        return engine.getObject().lend(key, definition, bounds);
    }
}
