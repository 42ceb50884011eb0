package dev.numerator.internal.schedule;

import static dev.numerator.internal.schedule.StoreScheduler.LOG;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Logs the start and the end of an outage once each, however many counters meet it. An outage starts with the first
 * failure, and ends with a success after which nothing is failing. A locked row or a refusal is no outage: the store has
 * answered. Those are logged once for each action that meets them.
 */
final class OutageLog {

    private final Set<StoreTask> failing = new HashSet<>();
    private @Nullable Long outageBegan;

    /** An action has failed; {@code previous} is its failure before this one. */
    synchronized void failed(
            StoreTask action, String name, @Nullable RuntimeException previous, RuntimeException failure) {
        failing.remove(action);
        if (failure instanceof SequenceLockException) {
            if (!(previous instanceof SequenceLockException)) {
                String message = "A row of sequence '" + name + "' is locked by another transaction.";
                LOG.log(Level.WARNING, message + " Retrying in the background.");
            }
        } else if (!SequenceException.isRefusal(failure)) {
            failing.add(action);
            if (outageBegan == null) {
                outageBegan = System.nanoTime();
                String message = "Outage began: the store failed for sequence '" + name + "'.";
                LOG.log(Level.WARNING, message + " Issuing from memory and retrying in the background.", failure);
            }
        } else if (previous == null || !SequenceException.isRefusal(previous)) {
            LOG.log(Level.ERROR, failure.getMessage());
        }
    }

    /** An action is over, by success or because nobody needs it any more. */
    synchronized void ended(StoreTask action, boolean success) {
        failing.remove(action);
        if (outageBegan != null && success && failing.isEmpty()) {
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - outageBegan);
            outageBegan = null;
            LOG.log(Level.INFO, "Outage ended: the store answers again after " + millis + " ms.");
        }
    }
}
