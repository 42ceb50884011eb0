package dev.numerator.internal.schedule;

import dev.numerator.SequenceException;
import dev.numerator.internal.spi.RangeStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * A node's own threads. The store is called only from them, so no caller's transaction or interrupt reaches it.
 *
 * <p>Two threads run the {@link Rounds}. Two make the first attempts of all other calls, and one makes their retries. So
 * however many rows are stuck, rounds and first attempts still run.
 */
public final class StoreScheduler implements AutoCloseable {

    static final System.Logger LOG = System.getLogger("dev.numerator");

    final OutageLog outages = new OutageLog();
    final Rounds rounds;

    private final Duration timeout;
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicInteger unfinishedRetries = new AtomicInteger();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor roundThreads = pool("fetch", Rounds.THREADS);
    private final ThreadPoolExecutor firstAttempts = pool("call", RangeStore.CONCURRENCY - Rounds.THREADS - 1);
    private final ThreadPoolExecutor retries = pool("retry", 1);
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, factory("timer"), new ThreadPoolExecutor.DiscardPolicy());

    public StoreScheduler(RangeStore store, Duration timeout) {
        this.rounds = new Rounds(store, this);
        this.timeout = timeout;
    }

    /** The error for a call that comes after {@link #close}. */
    static SequenceException closed(String name) {
        return new SequenceException(name, "the generator is closed.");
    }

    boolean isClosed() {
        return timer.isShutdown();
    }

    public Deadline deadline() {
        return new Deadline(timeout, System.nanoTime());
    }

    public long timeoutNanos() {
        return timeout.toNanos();
    }

    /** Runs an idempotent action on the store, and waits for it. A failure is retried, and a refusal is thrown at once. */
    public void call(String name, Deadline deadline, Runnable action) {
        if (isClosed()) {
            throw closed(name);
        }
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Retry retry = new Retry(this, name, () -> {
            try {
                action.run();
                done.complete(true);
            } catch (SequenceException e) {
                if (!SequenceException.isRefusal(e)) {
                    throw e;
                }
                done.completeExceptionally(e);
            }
        });
        retry.start();
        retry.expedite();
        try {
            retry.await(done, deadline, () -> !done.isDone(), () -> "");
        } finally {
            retry.cancel();
        }
    }

    /** Queues an idempotent action that returns a lease. It gets two tries, as a pooled connection may be dead. */
    public void giveBack(Runnable action) {
        submit(firstAttempts, () -> {
            for (int attempt = 1; attempt <= 2; attempt++) {
                try {
                    action.run();
                    return;
                } catch (RuntimeException e) {
                    LOG.log(Level.DEBUG, "Could not give back what was unused, in attempt " + attempt, e);
                }
            }
        });
    }

    /** Runs a quick action, which must do no I/O, again and again. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures and ends with the timer.
    public void every(Duration period, Runnable action) {
        Runnable guarded = () -> {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.log(isClosed() ? Level.DEBUG : Level.ERROR, "Periodic upkeep failed", e);
            }
        };
        timer.scheduleWithFixedDelay(guarded, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    void attempt(boolean retry, Runnable task) {
        if (!retry) {
            submit(firstAttempts, task);
            return;
        }
        unfinishedRetries.incrementAndGet();
        submit(retries, () -> {
            try {
                task.run();
            } finally {
                unfinishedRetries.decrementAndGet();
            }
        });
    }

    boolean isRetryThreadFree() {
        return unfinishedRetries.get() == 0;
    }

    void round(Runnable work) {
        submit(roundThreads, work);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action only queues a task.
    void after(long nanos, Runnable action) {
        timer.schedule(action, nanos, TimeUnit.NANOSECONDS);
    }

    /** Whether no call to the store is queued or running. */
    public boolean isQuiet() {
        // A round hands work to other threads, and they hand work back, each before it ends.
        synchronized (rounds) {
            return rounds.isQuiet() && unfinished.get() == 0;
        }
    }

    /**
     * Runs an action that queues give-backs, and waits until all calls to the store have ended. That includes a running
     * fetch, whose range is given back too.
     */
    public void drain(Deadline deadline, Runnable action) {
        // The action comes first, so that its give-backs go in full rounds.
        action.run();
        rounds.drain(1);
        try {
            waitUntil(this::isQuiet, deadline);
        } finally {
            rounds.drain(-1);
        }
    }

    @Override
    public void close() {
        close(() -> {});
    }

    /** Runs a last action as {@link #drain} does. After the timeout it drops the remaining calls, and ends the threads. */
    public void close(Runnable last) {
        timer.shutdownNow();
        Deadline deadline = deadline();
        drain(deadline, last);
        List<ThreadPoolExecutor> pools = List.of(retries, firstAttempts, roundThreads);
        // An interrupt closes the file of an embedded database, so only calls that overran get one.
        pools.forEach(deadline.nanosLeft() > 0 ? ThreadPoolExecutor::shutdown : ThreadPoolExecutor::shutdownNow);
        Deadline grace = new Deadline(Duration.ofSeconds(1), System.nanoTime());
        if (!waitUntil(() -> threads.stream().noneMatch(Thread::isAlive), grace)) {
            pools.forEach(ThreadPoolExecutor::shutdownNow);
        }
    }

    /** Returns false if an interrupt ended the wait. An interrupt from before does not end it. Either one stays set. */
    private static boolean waitUntil(BooleanSupplier done, Deadline deadline) {
        boolean interrupted = Thread.interrupted();
        try {
            while (deadline.nanosLeft() > 0 && !done.getAsBoolean()) {
                Thread.sleep(1);
            }
            return true;
        } catch (InterruptedException e) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void submit(ThreadPoolExecutor pool, Runnable task) {
        unfinished.incrementAndGet();
        pool.execute(() -> {
            try {
                task.run();
            } finally {
                unfinished.decrementAndGet();
            }
        });
    }

    private ThreadPoolExecutor pool(String name, int size) {
        RejectedExecutionHandler drop = (task, executor) -> unfinished.decrementAndGet();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory(name), drop);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private ThreadFactory factory(String name) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            // Inheritable thread-locals would carry the first caller's tenant or security context.
            Thread thread = new Thread(null, task, "numerator-" + name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            threads.removeIf(known -> known.getState() == Thread.State.TERMINATED);
            threads.add(thread);
            return thread;
        };
    }
}
