package dev.numerator.actuate;

import dev.numerator.SequenceMonitor;
import dev.numerator.SequenceStatus;
import dev.numerator.SequenceType;
import dev.numerator.WorkerStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Meters that read the monitor when they are scraped, so that issuing a value never touches them. */
final class SequenceMeters implements MeterBinder {

    private final SequenceMonitor monitor;

    SequenceMeters(SequenceMonitor monitor) {
        this.monitor = monitor;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        // Meters hold their source weakly. The monitor holds this listener, and the listener these.
        Map<String, SharedStatus> sources = new ConcurrentHashMap<>();
        monitor.watch(name -> {
            SharedStatus source =
                    new SharedStatus(monitor, name, registry.config().clock());
            if (sources.putIfAbsent(name, source) == null) {
                Family family = new Family(registry, Tags.of("sequence", name), source);
                family.register();
                if (monitor.status(name).orElseThrow().type() == SequenceType.SNOWFLAKE) {
                    family.registerWorker();
                }
            }
        });
    }

    /** The meters of one sequence. */
    private record Family(MeterRegistry registry, Tags tags, SharedStatus source) {

        void register() {
            counter("numerator.issued", "Values handed to callers", SequenceStatus::issued);
            counter("numerator.failures", "Failed calls to the store", SequenceStatus::failures);
            counter("numerator.waits", "Calls that had to wait for the store", SequenceStatus::waits);
            gauge("numerator.held", "Values reserved and not yet issued", SequenceStatus::held);
            gauge("numerator.capacity.used", "Share of the width or layout that is used", SequenceStatus::capacityUsed);
            ToDoubleFunction<SharedStatus> count = reading(SequenceStatus::fetches);
            FunctionTimer.builder(
                            "numerator.fetch",
                            source,
                            shared -> (long) count.applyAsDouble(shared),
                            reading(status -> (double) status.fetchTime().toNanos()),
                            TimeUnit.NANOSECONDS)
                    .description("Successful calls to the store")
                    .tags(tags)
                    .register(registry);
        }

        void registerWorker() {
            gauge(
                    "numerator.worker",
                    "The leased worker number, or -1",
                    status -> worker(status).worker().orElse(-1));
            time("numerator.lease.left", "How long the node can go on without the store", WorkerStatus::leaseLeft);
            time("numerator.layout.left", "Time until the layout's last timestamp", WorkerStatus::layoutLeft);
        }

        private void counter(String name, String description, ToDoubleFunction<SequenceStatus> figure) {
            FunctionCounter.builder(name, source, reading(figure))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        private void gauge(String name, String description, ToDoubleFunction<SequenceStatus> figure) {
            Gauge.builder(name, source, reading(figure))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        private void time(String name, String description, Function<WorkerStatus, Duration> figure) {
            ToDoubleFunction<SequenceStatus> millis =
                    status -> (double) figure.apply(worker(status)).toMillis();
            TimeGauge.builder(name, source, TimeUnit.MILLISECONDS, reading(millis))
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        private static WorkerStatus worker(SequenceStatus status) {
            return Objects.requireNonNull(status.worker());
        }

        private static ToDoubleFunction<SharedStatus> reading(ToDoubleFunction<SequenceStatus> figure) {
            return shared -> shared.read(figure);
        }
    }
}
