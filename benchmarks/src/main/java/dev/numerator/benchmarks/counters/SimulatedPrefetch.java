package dev.numerator.benchmarks.counters;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import me.ahoo.cosid.segment.concurrent.AffinityJob;
import me.ahoo.cosid.segment.concurrent.PrefetchWorker;
import me.ahoo.cosid.segment.concurrent.PrefetchWorkerExecutorService;

/**
 * Runs CosId's own prefetch jobs by a moved clock, in place of its worker threads, which follow the real one. Like them,
 * it runs a job when it is submitted, when a caller has found its chain empty, and once a second.
 */
final class SimulatedPrefetch extends PrefetchWorkerExecutorService implements PrefetchWorker {

    /** For this long after its chain was empty, a job doubles its distance at each run. */
    private static final Duration HUNGER = Duration.ofSeconds(5);

    private final Clock clock;
    private final Map<AffinityJob, Instant> hungryUntil = new ConcurrentHashMap<>();
    private Instant nextRun;

    SimulatedPrefetch(Clock clock) {
        super(DEFAULT_PREFETCH_PERIOD, 1, false);
        this.clock = clock;
        this.nextRun = clock.instant().plus(DEFAULT_PREFETCH_PERIOD);
    }

    void clockMoved() {
        if (!clock.instant().isBefore(nextRun)) {
            nextRun = clock.instant().plus(DEFAULT_PREFETCH_PERIOD);
            hungryUntil.forEach(this::run);
        }
    }

    /** Runs each job once, as set-up. */
    void runAll(int threads) {
        List<AffinityJob> jobs = List.copyOf(hungryUntil.keySet());
        Crowd.forEach(jobs.size(), threads, i -> run(jobs.get(i), Instant.MIN));
    }

    @Override
    public void submit(AffinityJob job) {
        job.setPrefetchWorker(this);
        hungryUntil.put(job, Instant.MIN);
        run(job, Instant.MIN);
    }

    @Override
    public void wakeup(AffinityJob job) {
        Instant until = clock.instant().plus(HUNGER);
        hungryUntil.put(job, until);
        run(job, until);
    }

    private void run(AffinityJob job, Instant hungryUntil) {
        job.setHungerTime(clock.instant().isBefore(hungryUntil) ? Instant.now().getEpochSecond() : 0);
        job.run();
    }

    @Override
    public void cancel(AffinityJob job) {
        hungryUntil.remove(job);
    }

    @Override
    public String getName() {
        return "simulated";
    }
}
