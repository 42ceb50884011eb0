package dev.numerator.client;

import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.table.HighWaterMarks;
import dev.numerator.store.CounterKey;

/** One counter on the servers. It accepts a range only if that lies above every range that this process has had. */
final class RemoteCounter implements RangeSource {

    private final Servers servers;
    private final Batches batches;
    private final HighWaterMarks<CounterKey> marks;
    private final CounterKey key;
    private final Definition definition;

    /** The end of the last range. It counts even if {@link #marks} has forgotten the key. */
    private long seen = -1;

    private volatile long width = Long.MAX_VALUE;

    RemoteCounter(
            Servers servers, Batches batches, HighWaterMarks<CounterKey> marks, CounterKey key, Definition definition) {
        this.servers = servers;
        this.batches = batches;
        this.marks = marks;
        this.key = key;
        this.definition = definition;
    }

    /** May return fewer values than are needed, and the caller then asks again. A legacy table may grant more. */
    @Override
    public Range reserve(RangeRequest request) {
        Batches.Part<Range> part = part(request);
        return servers.call(Protocol.RESERVE, part.call(), reply -> {
            // A server of release 0.1.0 sends no width.
            if (reply.has("width")) {
                batches.resume();
            }
            return part.reader().apply(reply);
        });
    }

    /** The call for a reservation, and the reader of its reply. */
    synchronized Batches.Part<Range> part(RangeRequest request) {
        seen = Math.max(seen, marks.get(key));
        Form call = form().with("needed", Math.min(request.needed(), Protocol.MAX_NEEDED))
                .with("wanted", Math.min(request.wanted(), Protocol.MAX_RANGE))
                .with("held", request.held())
                .with("width", request.width())
                .with("above", request.above())
                .with("seen", seen)
                .with("larger", true);
        return new Batches.Part<>(call, reply -> accept(reply, request));
    }

    private synchronized Range accept(Form reply, RangeRequest request) {
        int stride = (int) reply.number("stride", 1, Integer.MAX_VALUE);
        long after = reply.number("after", -stride, Long.MAX_VALUE);
        Range range = new Range(after, reply.number("count", 0, Protocol.MAX_RANGE), stride);
        long reached = Math.max(request.above(), seen);
        if (range.count() > range.room(request.max())) {
            throw new IllegalArgumentException("its range passes " + request.max());
        }
        if (range.count() > 0 && range.first() <= reached) {
            throw new IllegalArgumentException(
                    "its range begins at " + range.first() + ", but this client has reached " + reached);
        }
        width = reply.has("width") ? reply.number("width", 0, Long.MAX_VALUE) : Long.MAX_VALUE;
        if (range.count() > 0) {
            seen = range.last();
            marks.raise(key, seen);
        }
        return range;
    }

    @Override
    public long width() {
        return width;
    }

    @Override
    public void advanceTo(long value) {
        servers.call(Protocol.ADVANCE, form().with("value", value), reply -> reply);
    }

    /** A server cannot know what a client has issued, so it takes nothing back. */
    @Override
    public void giveBack(long lastUsed) {}

    private Form form() {
        return RemoteStore.form(definition).with("scope", key.scope()).with("period", key.period());
    }
}
