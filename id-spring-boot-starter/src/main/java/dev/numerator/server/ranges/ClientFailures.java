package dev.numerator.server.ranges;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import dev.numerator.SequenceSuspendedException;
import dev.numerator.SequenceUnavailableException;
import dev.numerator.client.Form;
import dev.numerator.client.Protocol;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.internal.table.Suspensions;
import dev.numerator.server.Refusal;
import dev.numerator.store.CounterKey;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.LogFactory;

/** Words a failure so that the client learns which exception to throw, and nothing about the server's store. */
final class ClientFailures {

    private static final long LOG_PAUSE = Duration.ofMinutes(1).toNanos();

    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    /** For a single call, where the headers tell the client. */
    Refusal refuseCall(String name, RuntimeException failure, HttpServletResponse response) {
        Refusal refusal = refusal(name, failure);
        describe(name, failure, refusal).ifPresent(form -> response.setHeader(Protocol.REFUSAL_HEADER, form));
        if (isLock(failure)) {
            response.setHeader(Protocol.LOCKED_HEADER, "true");
        }
        return refusal;
    }

    /** The same, as a line of a batch's reply. */
    Form refuseLine(String name, RuntimeException failure) {
        Refusal refusal = refusal(name, failure);
        Form line = new Form().with("status", refusal.status);
        describe(name, failure, refusal).map(Form::parse).ifPresent(line::withAll);
        return isLock(failure) ? line.with("locked", true) : line;
    }

    private Refusal refusal(String name, RuntimeException failure) {
        if (failure instanceof LentCounter.TooFarException tooFar) {
            return new Refusal(409, "too-far", Protocol.problem(tooFar));
        } else if (isFinal(failure) || isLock(failure)) {
            return Refusal.of(failure);
        }
        logOncePerMinute(failure);
        return Refusal.of(new SequenceUnavailableException(name, "the store did not answer.", failure));
    }

    private static boolean isFinal(RuntimeException failure) {
        return failure instanceof Refusal || SequenceException.isRefusal(failure);
    }

    private static boolean isLock(RuntimeException failure) {
        return failure instanceof SequenceLockException
                || (failure instanceof SequenceUnavailableException
                        && failure.getCause() instanceof SequenceLockException);
    }

    private static Optional<String> describe(String name, RuntimeException failure, Refusal refusal) {
        return isFinal(failure) && refusal.status != 403
                ? Optional.of(Protocol.describe(shown(name, failure, refusal)))
                : Optional.empty();
    }

    private static SequenceException shown(String name, RuntimeException failure, Refusal refusal) {
        if (failure instanceof SequenceSuspendedException suspended) {
            String cause = "it could repeat values, as after a restore. The server's log has the cause";
            return Suspensions.error(new CounterKey(name, "", ""), suspended.getHighestReserved(), cause, null);
        }
        boolean safe = refusal.code.equals("exhausted") || refusal.code.equals("definition");
        return safe ? (SequenceException) failure : new SequenceException(name, String.valueOf(refusal.getMessage()));
    }

    /** Definitions and leases reach the store on the request's thread, so the scheduler's log never sees their failures. */
    private void logOncePerMinute(RuntimeException failure) {
        long now = System.nanoTime();
        long until = quietUntil.get();
        if (now - until >= 0 && quietUntil.compareAndSet(until, now + LOG_PAUSE)) {
            LogFactory.getLog(ClientRoutes.class).warn("The store did not answer a client's call.", failure);
        }
    }
}
