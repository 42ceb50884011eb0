package dev.numerator.internal.metrics;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.SequenceStatus;
import dev.numerator.SequenceStatus.State;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.SequenceType;
import dev.numerator.WorkerStatus;
import dev.numerator.internal.connection.Secrets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The figures of one sequence. Its counters are read only when someone asks, so issuing a value costs nothing here. */
public final class SequenceMetrics {

    /** A counter, a snowflake generator or a gapless series. */
    public interface Monitored {
        Reading read();
    }

    /**
     * The state of one {@link Monitored} at one time.
     *
     * @param label the name, variables and period, for a message
     * @param needed whether any call has asked it for a value
     * @param used the share of its capacity that is gone
     * @param failure why its last call to the store failed, until one succeeds
     */
    public record Reading(
            String label,
            long issued,
            long held,
            boolean needed,
            double used,
            @Nullable RuntimeException failure,
            @Nullable WorkerStatus worker) {

        private State state() {
            if (failure == null) {
                return State.READY;
            } else if (SequenceException.isRefusal(failure)) {
                return failure instanceof SequenceSuspendedException ? State.SUSPENDED : State.REFUSED;
            } else if (failure instanceof SequenceLockException) {
                return State.LOCKED;
            }
            // An empty counter that nobody has called yet, such as tomorrow's, is not unavailable.
            return held > 0 || !needed ? State.ON_RESERVE : State.UNAVAILABLE;
        }

        /** A refusal is Numerator's own text. It is shown whole, because it may hold SQL for the operator to run. */
        private @Nullable String problem() {
            if (failure == null) {
                return null;
            } else if (failure instanceof SequenceLockException) {
                return "The row of " + label + " is locked by another transaction. End that transaction.";
            }
            return SequenceException.isRefusal(failure)
                    ? failure.getMessage()
                    : "The store fails for " + label + ": " + Secrets.hide(failure.toString());
        }
    }

    private final AtomicLong fetches = new AtomicLong();
    private final AtomicLong fetchNanos = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong waits = new AtomicLong();
    private final AtomicLong issuedElsewhere = new AtomicLong();
    private final AtomicLong highestReported = new AtomicLong();
    private final Set<Monitored> monitored = ConcurrentHashMap.newKeySet();

    public void add(Monitored source) {
        monitored.add(source);
    }

    public void remove(Monitored source, long issued) {
        monitored.remove(source);
        issuedElsewhere.addAndGet(issued);
    }

    /** Makes a call to the store, and counts it as a fetch or a failure. */
    public <T> T timed(Supplier<T> call) {
        long began = System.nanoTime();
        try {
            T result = call.get();
            fetched(began);
            return result;
        } catch (RuntimeException e) {
            failed();
            throw e;
        }
    }

    /** Counts a fetch that began at this reading of {@link System#nanoTime}, and has just ended. */
    public void fetched(long began) {
        fetchNanos.addAndGet(System.nanoTime() - began);
        fetches.incrementAndGet();
    }

    public void failed() {
        failures.incrementAndGet();
    }

    /** Counts values that are in no {@link Reading}. */
    public void issued(long count) {
        issuedElsewhere.addAndGet(count);
    }

    /** Counts a call that had to wait for the store. */
    public void waited() {
        waits.incrementAndGet();
    }

    SequenceStatus status(String name, SequenceType type) {
        // In this order, a counter that is removed meanwhile is never counted twice. If it is missed, the last total
        // stands.
        long elsewhere = issuedElsewhere.get();
        List<Reading> readings = monitored.stream().map(Monitored::read).toList();
        long issued = elsewhere + readings.stream().mapToLong(Reading::issued).sum();
        Optional<Reading> worst = readings.stream().max(Comparator.comparing(Reading::state));
        return new SequenceStatus(
                name,
                type,
                worst.map(Reading::state).orElse(State.READY),
                worst.map(Reading::problem).orElse(null),
                readings.size(),
                highestReported.accumulateAndGet(issued, Math::max),
                readings.stream().mapToLong(Reading::held).sum(),
                readings.stream().mapToDouble(Reading::used).max().orElse(0),
                fetches.get(),
                Duration.ofNanos(fetchNanos.get()),
                failures.get(),
                waits.get(),
                worst.map(Reading::worker).orElse(null));
    }
}
