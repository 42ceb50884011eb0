package dev.numerator.internal.engine;

import dev.numerator.internal.definition.RecordedDefinition;
import dev.numerator.internal.format.Inputs;
import dev.numerator.internal.format.Printer;
import dev.numerator.internal.schedule.Deadline;
import dev.numerator.internal.segment.ActiveSegment;
import dev.numerator.internal.segment.Counter;
import dev.numerator.internal.spi.Range;
import dev.numerator.store.CounterKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a sequence that issues from ranges in memory.
 *
 * <p>The handle caches today's counter and printer, and looks them up again when the date changes. Both come from one
 * clock reading. So a value is never printed with another period's date, however the clock moves.
 */
final class SegmentSequence extends AbstractSequence {

    /** A counter and a printer, which are right for the clock readings from {@code from} to before {@code to}. */
    private static final class CachedPeriod {

        final Counter counter;
        final Printer printer;
        final long from;
        final long to;

        /** The counter's active segment when it was last seen. */
        volatile @Nullable ActiveSegment segment;

        CachedPeriod(Counter counter, Printer printer, long from, long to) {
            this.counter = counter;
            this.printer = printer;
            this.from = from;
            this.to = to;
        }
    }

    private record Taken(Printer printer, List<Range> ranges) {}

    /** The next period is fetched this long before {@code reserve} must cover it. Each counter picks a time in between. */
    private static final long SPREAD_MILLIS = Duration.ofMinutes(4).toMillis();

    private static final long SHORTEST_LEAD_MILLIS = Duration.ofMinutes(1).toMillis();

    /** Only a counter that is used this long before that, or later, has its next period fetched. */
    private static final long ACTIVE_MILLIS = Duration.ofMinutes(10).toMillis();

    private final SegmentHandles handles;

    /** Null if the time does not matter to this handle. */
    private final @Nullable Clock clock;

    /** A copy of {@code sequence.declared}. With many names, each further object on the hot path is a cache miss. */
    private final boolean declared;

    private volatile @Nullable CachedPeriod cachedPeriod;

    // Copies of the cached period's counter and segment, if bare numbers are allowed. They save nextLong a step.
    private volatile @Nullable Counter numberCounter;
    private volatile @Nullable ActiveSegment segment;

    /** Likewise for next, if the pattern has no date that could change. */
    private volatile @Nullable Printer onlyPrinter;

    SegmentSequence(SegmentHandles handles, @Nullable String[] values, @Nullable LocalDate date) {
        super(handles.sequence(), values, date);
        this.handles = handles;
        this.declared = sequence.declared;
        boolean followsClock = date == null && sequence.format.dateUnit != null;
        this.clock = followsClock ? handles.node().clock() : null;
    }

    @Override
    RecordedDefinition definition() {
        return handles.definition();
    }

    @Override
    AbstractSequence copy(@Nullable String[] values, @Nullable LocalDate date) {
        return new SegmentSequence(handles, values, date);
    }

    @Override
    @Nullable
    AbstractSequence findCached(int variable, String value) {
        return date != null
                ? null
                : handles.cache()
                        .get(values.length == 1 ? value : SegmentHandles.cacheKey(valuesWith(variable, value)));
    }

    @Override
    public long nextLong() {
        return nextUpTo(Long.MAX_VALUE, null);
    }

    @Override
    long nextUpTo(long max, @Nullable Deadline deadline) {
        long value = tryNext(segment, numberCounter, max);
        return value != Counter.NONE ? value : waitForNumber(max, deadline);
    }

    private static long tryNext(@Nullable ActiveSegment segment, @Nullable Counter counter, long max) {
        return segment != null ? segment.next(max) : counter != null ? counter.tryNext(max) : Counter.NONE;
    }

    long nextAbove(long floor) {
        checkedAdvance(floor);
        Deadline deadline = newDeadline();
        long value = floor;
        while (value <= floor) {
            // The counter may be evicted in between, and the one that replaces it does not know the floor.
            if (periodAt(now()).counter.skipThrough(floor)) {
                value = nextUpTo(Long.MAX_VALUE, deadline);
            }
        }
        return value;
    }

    private long waitForNumber(long max, @Nullable Deadline deadline) {
        sequence.checkNumber();
        Taken taken = take(now(), 1, Math.min(max, sequence.ranges.max()), deadline);
        return taken.ranges.get(0).first();
    }

    @Override
    public long[] nextLongs(int count) {
        sequence.checkNumber();
        return numbers(take(now(), Inputs.count(sequence.name, count), sequence.ranges.max(), null).ranges, count);
    }

    @Override
    public String next() {
        Printer printer = onlyPrinter;
        long value = printer == null ? Counter.NONE : tryNext(segment, numberCounter, Long.MAX_VALUE);
        return printer != null && value != Counter.NONE ? printer.print(value) : nextInPeriod();
    }

    private String nextInPeriod() {
        long now = now();
        CachedPeriod period = cachedPeriod;
        if (declared && period != null && now >= period.from && now < period.to) {
            long value = tryNext(period.segment, period.counter, Long.MAX_VALUE);
            if (value != Counter.NONE) {
                return period.printer.print(value);
            }
        }
        return waitForSerial(now);
    }

    private String waitForSerial(long now) {
        sequence.checkDeclared();
        Taken taken = take(now, 1, sequence.ranges.max(), null);
        return taken.printer.print(taken.ranges.get(0).first());
    }

    @Override
    public List<String> nextBatch(int count) {
        sequence.checkDeclared();
        Taken taken = take(now(), Inputs.count(sequence.name, count), sequence.ranges.max(), null);
        return serials(taken.ranges, count, taken.printer);
    }

    long batchLimit(int count) {
        if (count == 1 || sequence.ranges.max() == Long.MAX_VALUE) {
            return Long.MAX_VALUE;
        }
        long now = now();
        Counter counter = periodAt(now).counter;
        // Other nodes may have taken values since the store last answered. That matters if the batch needs the store.
        if (count <= onePercent(counter.left()) && count > counter.held()) {
            Deadline deadline = newDeadline();
            while (!counter.refresh(deadline)) {
                counter = periodAt(now).counter;
            }
        }
        return onePercent(counter.left());
    }

    private static long onePercent(long left) {
        return Math.max(1, left / 100);
    }

    @Override
    public void advanceTo(long value) {
        checkedAdvance(value);
        long now = now();
        Counter counter = periodAt(now).counter;
        Deadline deadline = newDeadline();
        while (!counter.advanceTo(value, deadline)) {
            counter = periodAt(now).counter;
        }
    }

    private Deadline newDeadline() {
        return handles.node().scheduler().deadline();
    }

    private long now() {
        return clock == null ? 0 : clock.millis();
    }

    private Taken take(long now, int count, long max, @Nullable Deadline begun) {
        Deadline deadline = begun;
        while (true) {
            CachedPeriod period = periodAt(now);
            List<Range> ranges = period.counter.tryTake(count, max);
            if (ranges.isEmpty()) {
                deadline = deadline != null ? deadline : newDeadline();
                ranges = period.counter.take(count, max, deadline);
            }
            if (!ranges.isEmpty()) {
                cacheSegment(period);
                return new Taken(period.printer, ranges);
            }
        }
    }

    /** Writes only after a change, because all threads that take batches come this way. */
    private void cacheSegment(CachedPeriod period) {
        ActiveSegment active = period.counter.activeSegment();
        if (period.segment != active) {
            period.segment = active;
        }
        if (sequence.numeric && segment != active) {
            segment = active;
            onlyPrinter = declared && clock == null ? period.printer : null;
        }
    }

    private CachedPeriod periodAt(long now) {
        CachedPeriod old = cachedPeriod;
        if (old != null && now >= old.from && now < old.to && !old.counter.isRetired()) {
            return old;
        }
        DateInterval interval = dateAt(now);
        Printer printer = sequence.format.printer(allValues(), interval.time());
        CounterKey key = key(interval.time());
        Counter counter = old != null && old.counter.key().equals(key) && !old.counter.isRetired()
                ? old.counter
                : handles.counter(key, old == null ? null : old.counter);
        long to = Math.min(interval.to(), watchPeriodEnd(counter, interval, now));
        CachedPeriod fresh = new CachedPeriod(counter, printer, interval.from(), to);
        cachedPeriod = fresh;
        if (sequence.numeric) {
            numberCounter = counter;
        }
        if (date == null && (old == null || old.counter != counter)) {
            handles.remember(this, counter);
        }
        return fresh;
    }

    /**
     * Near the end of the period, this prepares the next period's counter. Before that, it returns the clock reading at which
     * the cached period must expire, so that a call near the end comes here again.
     */
    private long watchPeriodEnd(Counter counter, DateInterval interval, long reading) {
        if (counter.key().period().isEmpty()) {
            return Long.MAX_VALUE;
        }
        // A handle with a date of its own reads no clock, but that date is mostly today's.
        long now = clock != null ? reading : handles.node().clock().millis();
        LocalDateTime localEnd = sequence.format.periodOf(interval.time()).end();
        long end = localEnd.atZone(sequence.zone).toInstant().toEpochMilli();
        long latest = end - Math.max(handles.node().reserve().toMillis(), SHORTEST_LEAD_MILLIS);
        if (now < latest - SPREAD_MILLIS - ACTIVE_MILLIS) {
            return latest - SPREAD_MILLIS - ACTIVE_MILLIS;
        }
        if (now < end) {
            long from = latest - ThreadLocalRandom.current().nextLong(SPREAD_MILLIS);
            LocalDateTime next = LocalDateTime.ofInstant(Instant.ofEpochMilli(end), sequence.zone);
            counter.prepareNextPeriod(
                    from, now, () -> handles.prepare(key(next), counter, Duration.ofMillis(end - now)));
        }
        return Long.MAX_VALUE;
    }

    boolean hasLiveCounter() {
        CachedPeriod period = cachedPeriod;
        return period != null && !period.counter.isRetired();
    }
}
