package dev.numerator.internal.segment;

import dev.numerator.internal.schedule.NodeContext;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one counter fetches, and how much. Not thread-safe.
 *
 * <p>A width is given by its highest value: after {@code next(name, 3)}, the width is 999. A node holds only a small share
 * of what is left below the narrowest width that any node uses, so that other nodes still get values that fit it.
 */
final class PrefetchPolicy {

    /** The fewest values to hold. */
    private static final int SPARE = 2;

    /** A fetch may be put off by this part of the time for which the held values last. */
    private static final int SLACK = 20;

    private final RangeSettings settings;
    private final NodeContext node;
    private Demand demand;
    private long issuedAtSample;

    /** Values up to this one must not be issued. */
    private long floor;

    /** The narrowest width in use on this node, until the counter has passed it. */
    private long width;

    /** As {@link #width}, but kept once the counter has passed it, so that operators see it as used up. */
    private long reportedWidth;

    /** The narrowest width that the store knows of, or has been told of in the last request. */
    private long sharedWidth;

    /** The store's last answer, which tells where the row stands. */
    private @Nullable Range latest;

    PrefetchPolicy(RangeSettings settings, NodeContext node) {
        this.settings = settings;
        this.node = node;
        this.demand = Demand.unknown(node.clock().millis());
        this.floor = settings.start() - 1;
        this.width = settings.max();
        this.reportedWidth = width;
        this.sharedWidth = width;
    }

    long floor() {
        return floor;
    }

    void raiseFloor(long value) {
        floor = Math.max(floor, value);
    }

    /** Takes the store's answer to a request, and the narrowest width that the store knows of. */
    void fetched(RangeRequest request, Range range, long storedWidth) {
        latest = range;
        sharedWidth = Math.min(request.width(), storedWidth);
    }

    /** One call shows no rate, however many values it takes. So demand is measured from the end of the first. */
    void firstCall(int count) {
        if (!demand.isKnown()) {
            demand = Demand.unknown(node.clock().millis());
            issuedAtSample = count;
        }
    }

    /** A call wants values up to {@code max}, and the counter has not passed that yet. */
    void narrow(long max) {
        width = Math.min(width, max);
        if (max < settings.max()) {
            reportedWidth = width;
        }
    }

    /** The width that applies to the next value. A width that the counter has passed no longer limits wider calls. */
    long widthFor(long next) {
        if (next > width) {
            width = settings.max();
        }
        return width;
    }

    /** How many of the held values may be issued until a fetch is due; 0 or less if it is due now. */
    long beforeFetch(long held, long issued) {
        long target = target(issued);
        return held - Math.max((long) (target * Demand.LOW_WATER), Math.min(target, spare(issued)) - 1);
    }

    /** Whether to fetch: to hold more, or to tell other nodes of a narrower width. */
    boolean isFetchDue(long held, long issued) {
        return (beforeFetch(held, issued) <= 0 && held < mayHold()) || ahead(width) < ahead(sharedWidth);
    }

    /** For how many nanoseconds a fetch that is due can wait, so that it shares its round with other counters. */
    long slack(long held) {
        return demand.isKnown() ? TimeUnit.MILLISECONDS.toNanos((long) (held / demand.rate() / SLACK)) : 0;
    }

    long leftInStore() {
        return new Range(position(), 0, latest == null ? 1 : latest.stride()).room(settings.max());
    }

    RangeRequest request(long needed, long held, long issued) {
        // What callers wait for leaves at once. Without it, a small range would be followed by another fetch.
        long missing = target(issued) - held + (settings.fitsDemand() ? needed : 0);
        long wanted = Math.max(step(), Math.min(missing, settings.maxStep()));
        long above = latest != null && latest.count() == 0 ? floor : position();
        return new RangeRequest(needed, wanted, held, above, settings.max(), ahead(width));
    }

    /** The share of the width that lies below the first held value, or below the row's value if none is held. */
    double used(@Nullable Range held) {
        long reached = held == null ? position() : Math.max(floor, held.after());
        return Math.min(1, (double) Math.max(0, reached) / reportedWidth);
    }

    /** The demand, brought up to date with the number of values issued so far. */
    Demand demand(long issued) {
        Demand sampled = demand.sample(
                issued - issuedAtSample, node.clock().millis(), node.reserve().toMillis());
        if (!sampled.equals(demand)) {
            demand = sampled;
            issuedAtSample = issued;
        }
        return demand;
    }

    void inherit(Demand inherited) {
        demand = inherited;
    }

    /** The next range will lie above this value. */
    private long position() {
        return latest == null ? floor : Math.max(floor, latest.last());
    }

    /** The width, unless the row has passed it. Then there is nothing left of it to share. */
    private long ahead(long someWidth) {
        return position() <= someWidth ? someWidth : settings.max();
    }

    private long narrowest() {
        return Math.min(ahead(width), ahead(sharedWidth));
    }

    /** The most values that the counter may hold. */
    private long mayHold() {
        return latest == null ? Long.MAX_VALUE : RangeRequest.mayHold(latest, narrowest());
    }

    private long step() {
        return settings.stepWithin(narrowest());
    }

    /**
     * The fewest values to hold, where demand alone sizes the ranges. Values that are still too few for a sample count here.
     * Before the first sample they count twice, so that a young counter covers twice its age.
     */
    private long spare(long issued) {
        long unsampled = Math.max(0, issued - issuedAtSample);
        long spare = demand.isKnown() ? Math.max(SPARE, unsampled) : SPARE * (1 + unsampled);
        return settings.fitsDemand() && !node.reserve().isZero() ? spare : 0;
    }

    private long target(long issued) {
        long forDemand = demand(issued).target(node.reserve().toMillis());
        long wanted = Math.max(Math.max(step(), spare(issued)), forDemand);
        return Math.min(wanted, Math.min(settings.maxStep(), mayHold()));
    }
}
