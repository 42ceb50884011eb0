package dev.numerator.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.numerator.SequenceException;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Operation;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.internal.spi.Range;
import dev.numerator.internal.spi.RangeRequest;
import dev.numerator.internal.spi.RangeSource;
import dev.numerator.internal.spi.RangeStore;
import dev.numerator.internal.spi.WorkerStore;
import dev.numerator.store.CounterKey;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tasks in states that a node reaches only after several failures in a certain order. */
class RoundTaskTest {

    private static final long HOUR = Duration.ofHours(1).toNanos();

    private final RuntimeException refusal = new SequenceException(null, "The row has a later format.");
    private final RuntimeException outage = new IllegalStateException("connection refused");

    private volatile RuntimeException failure;
    private StoreScheduler scheduler = new StoreScheduler(new Store(), Duration.ofSeconds(5));

    @AfterEach
    void close() {
        failure = null;
        scheduler.close();
    }

    @Test
    void aShutdownGivesBackForATaskWhoseRoundHadFailed() {
        Job job = refusedJob();

        scheduler.close(job::giveBack);

        assertThat(job.over).isTrue();
    }

    @Test
    void aStopInAnOutageLeavesNoGiveBackForLater() {
        Job suspect = refusedJob();
        Job evicted = new Job("b");
        Job successor = new Job("b");
        failure = outage;
        new Job("c").task.start();
        until(() -> scheduler.rounds.outage() != null);

        scheduler.drain(scheduler.deadline(), () -> {
            suspect.giveBack();
            evicted.giveBack();
            successor.task.start();
            successor.task.cancel();
        });

        assertThat(List.of(suspect.over, evicted.over)).containsOnly(true);
    }

    @Test
    void aTaskThatIsNoLongerNeededForgetsItsFailure() {
        Job job = new Job("a");
        failure = outage;
        job.task.start();
        until(() -> job.attempts.get() > 0);

        job.over = true;

        until(() -> job.task.failure() == null);
    }

    /** Pauses that kept growing would allow 13 attempts in 10 seconds. */
    @Test
    void theCallerOfATaskFromASplitRoundKeepsThePausesOfAnOutageShort() {
        scheduler.close();
        scheduler = new StoreScheduler(new Store(), Duration.ofMillis(40));
        Job job = new Job("a");
        job.task.entry.limit = 8;
        job.awaited = true;
        failure = outage;

        job.task.start();

        until(() -> job.attempts.get() >= 20);
    }

    @Test
    void theCallerOfATaskThatHadFailedAloneDoesNotWaitForALockedRow() {
        Job job = refusedJob();
        Semaphore lock = new Semaphore(0);
        scheduler.attempt(true, lock::acquireUninterruptibly);
        job.awaited = true;

        job.task.start();

        try {
            until(() -> job.task.failure() == null);
        } finally {
            lock.release();
        }
    }

    private Job refusedJob() {
        Job job = new Job("a");
        failure = refusal;
        job.task.start();
        until(() -> job.attempts.get() > 0 && scheduler.isQuiet());
        failure = null;
        return job;
    }

    private static void until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(condition);
    }

    /** Reserves, or makes up to three attempts to give back, as a counter does. */
    private final class Job implements RoundTask.Job, RangeSource {

        final RoundTask task;
        final AtomicInteger attempts = new AtomicInteger();
        volatile boolean awaited;
        volatile boolean over;
        private volatile boolean last;

        Job(String name) {
            task = new RoundTask(scheduler, new CounterKey(name, "", ""), this);
        }

        void giveBack() {
            last = true;
            attempts.set(0);
            task.startLast(HOUR);
        }

        @Override
        public Operation begin() {
            RangeRequest request = new RangeRequest(1, 1, 0, 0, 9, 9);
            return over ? null : last ? Operation.giveBack(this, 0) : Operation.reserve(this, request);
        }

        @Override
        public void ended(Outcome outcome) {
            if ((attempts.incrementAndGet() == 3 && last) || outcome == Outcome.Plain.GIVEN_BACK) {
                over = true;
                task.cancel();
            }
        }

        @Override
        public boolean isAwaited() {
            return awaited;
        }

        @Override
        public Range reserve(RangeRequest request) {
            giveBack(0);
            return new Range(0, 1, 1);
        }

        @Override
        public void giveBack(long lastUsed) {
            RuntimeException thrown = failure;
            if (thrown != null) {
                throw thrown;
            }
        }

        @Override
        public void advanceTo(long value) {
            throw new UnsupportedOperationException();
        }
    }

    private static final class Store implements RangeStore {

        @Override
        public List<Outcome> run(List<Operation> operations) {
            return operations.stream().map(Operation::runAlone).toList();
        }

        @Override
        public void verify(Collection<? extends Definition> definitions) {}

        @Override
        public void record(Definition definition) {}

        @Override
        public WorkerStore workers() {
            throw new UnsupportedOperationException();
        }

        @Override
        public RangeSource open(CounterKey key, Definition definition) {
            throw new UnsupportedOperationException();
        }
    }
}
