package dev.numerator.server;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs why clients' calls fail, once a minute at most. No background thread of the server sees these failures. */
final class StoreFailures {

    private static final Log log = LogFactory.getLog(StoreFailures.class);
    private static final long PAUSE = Duration.ofMinutes(1).toNanos();

    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    void note(RuntimeException failure) {
        long now = System.nanoTime();
        long until = quietUntil.get();
        if (now - until >= 0 && quietUntil.compareAndSet(until, now + PAUSE)) {
            log.warn("The store did not answer a client's call.", failure);
        }
    }
}
