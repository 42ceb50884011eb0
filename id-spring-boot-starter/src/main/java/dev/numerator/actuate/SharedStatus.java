package dev.numerator.actuate;

import dev.numerator.SequenceMonitor;
import dev.numerator.SequenceStatus;
import io.micrometer.core.instrument.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One sequence's status, shared by its meters, because computing it visits every live counter. A registry does not say
 * when a scrape begins; a figure that is asked for a second time does, and so does a second gone by.
 */
final class SharedStatus {

    private static final long MAX_AGE = TimeUnit.SECONDS.toNanos(1);

    private final SequenceMonitor monitor;
    private final String name;
    private final Clock clock;
    private final Set<Object> served = new HashSet<>();

    private @Nullable SequenceStatus status;
    private long computedAt;

    SharedStatus(SequenceMonitor monitor, String name, Clock clock) {
        this.monitor = monitor;
        this.name = name;
        this.clock = clock;
    }

    /** Each meter passes the same function every time, and is told from the others by it. */
    synchronized double read(ToDoubleFunction<SequenceStatus> figure) {
        if (status == null || served.contains(figure) || clock.monotonicTime() - computedAt > MAX_AGE) {
            status = monitor.status(name).orElseThrow();
            computedAt = clock.monotonicTime();
            served.clear();
        }
        served.add(figure);
        return figure.applyAsDouble(status);
    }
}
