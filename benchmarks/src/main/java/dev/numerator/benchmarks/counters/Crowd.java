package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.numerator.SequenceUnavailableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Threads that each make one call. All are parked before the common start, and none ends before the last call has. So a
 * time includes waking the threads, but not starting or ending them.
 */
final class Crowd {

    private static final int SET_UP_THREADS = 500;

    private final CountDownLatch done;
    private final CountDownLatch dismissed = new CountDownLatch(1);
    private final List<Thread> threads = new ArrayList<>();
    private final long[] ended;
    private final AtomicInteger failed = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> unexpected = new AtomicReference<>();
    private final long began;

    /** Returns at the common start. A call that throws {@link SequenceUnavailableException} counts as failed. */
    Crowd(int size, IntConsumer call) {
        done = new CountDownLatch(size);
        ended = new long[size];
        CountDownLatch ready = new CountDownLatch(size);
        CountDownLatch start = new CountDownLatch(1);
        for (int i = 0; i < size; i++) {
            int caller = i;
            Thread thread = new Thread(
                    () -> {
                        ready.countDown();
                        Uninterruptibles.awaitUninterruptibly(start);
                        call(call, caller);
                        Uninterruptibles.awaitUninterruptibly(dismissed);
                    },
                    "caller");
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        Uninterruptibles.awaitUninterruptibly(ready);
        began = System.nanoTime();
        start.countDown();
    }

    private void call(IntConsumer call, int caller) {
        try {
            call.accept(caller);
        } catch (SequenceUnavailableException e) {
            failed.incrementAndGet();
        } catch (RuntimeException | Error e) {
            unexpected.compareAndSet(null, e);
        } finally {
            ended[caller] = System.nanoTime();
            done.countDown();
        }
    }

    /** Makes the calls 0 to {@code count - 1} on many threads, as set-up. Throws if one fails. */
    static void forEach(int count, IntConsumer call) {
        forEach(count, SET_UP_THREADS, call);
    }

    static void forEach(int count, int threads, IntConsumer call) {
        AtomicInteger next = new AtomicInteger();
        Crowd crowd = new Crowd(Math.min(count, threads), thread -> {
            for (int i; (i = next.getAndIncrement()) < count; ) {
                call.accept(i);
            }
        });
        checkState(crowd.await().failed() == 0, "A call of the set-up timed out");
    }

    static double millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e6;
    }

    Crowd await() {
        Uninterruptibles.awaitUninterruptibly(done);
        dismissed.countDown();
        threads.forEach(Uninterruptibles::joinUninterruptibly);
        if (unexpected.get() != null) {
            throw new IllegalStateException("A caller broke off", unexpected.get());
        }
        Arrays.sort(ended);
        return this;
    }

    int failed() {
        return failed.get();
    }

    double p99Millis() {
        return (ended[(int) Math.ceil(ended.length * 0.99) - 1] - began) / 1e6;
    }

    /** From a reading of {@link System#nanoTime} to the end of the last call. */
    double lastMillisAfter(long nanoTime) {
        return (ended[ended.length - 1] - nanoTime) / 1e6;
    }

    double lastMillis() {
        return lastMillisAfter(began);
    }

    double servedPerSecond() {
        return (ended.length - failed()) * 1e3 / lastMillis();
    }
}
