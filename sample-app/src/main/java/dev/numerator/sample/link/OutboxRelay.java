package dev.numerator.sample.link;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Empties the outbox in the background, on every node. */
@Component
@Profile("full")
class OutboxRelay implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(OutboxRelay.class);

    private final Outbox outbox;
    private final Duration interval;
    private volatile @Nullable ScheduledExecutorService thread;
    private boolean failing;

    OutboxRelay(Outbox outbox, LinkSettings settings) {
        this.outbox = outbox;
        this.interval = settings.relayInterval();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // drain() reports its own failures.
    public void start() {
        ScheduledExecutorService started =
                Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "link-relay"));
        thread = started;
        started.scheduleWithFixedDelay(this::drain, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void drain() {
        try {
            boolean more = true;
            while (more && isRunning()) {
                more = outbox.sendBatch();
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                log.warn("Changes of links stay in the outbox until they can be sent", e);
            }
            failing = true;
        }
    }

    @Override
    public void stop() {
        ScheduledExecutorService stopping = thread;
        thread = null;
        if (stopping != null) {
            // No interrupt: it would close H2's file under the batch in progress.
            stopping.shutdown();
            try {
                stopping.awaitTermination(20, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }
}
