package dev.numerator.internal.schedule;

import dev.numerator.internal.spi.RangeStore;
import dev.numerator.store.CounterKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a round, in four lanes. It decides which go next. Not thread-safe; times are readings of {@link
 * System#nanoTime}.
 *
 * <ol>
 *   <li>Tasks with a waiting caller go first, and never share a round with others.
 *   <li>The other lanes take turns, and only one of their rounds runs at a time. So a thread is left for callers.
 *   <li>A give-back goes before every other task of its key, and is awaited as soon as one of those is queued.
 * </ol>
 */
final class RoundQueue {

    /** Callers that never stop coming must not starve the other lanes. */
    private static final long OVERDUE = TimeUnit.SECONDS.toNanos(1);

    /** What the queue knows of one task. */
    static final class Entry {

        /** The largest round that it may join. It is lowered when a round fails. At 0, the task must run alone. */
        int limit = RangeStore.ROUND_SIZE;

        /** How many rounds the store had answered when this task last failed; -1 after a success. */
        long answersAtFailure = -1;

        private @Nullable Lane lane;
    }

    static final class Lane {

        private final Set<RoundTask> tasks = new LinkedHashSet<>();
        private long dueAt;

        boolean isEmpty() {
            return tasks.isEmpty();
        }
    }

    private record First(RoundTask task, Set<RoundTask> followers) {}

    final Lane awaited = new Lane();

    /** Tasks whose row was busy, or whose round failed because of one of its members. */
    final Lane suspects = new Lane();

    final Lane prefetches = new Lane();
    final Lane giveBacks = new Lane();

    private final List<Lane> others = List.of(suspects, prefetches, giveBacks);
    private final Map<CounterKey, First> firsts = new HashMap<>();
    private int turn;
    private boolean lastWasAwaited;

    /** Queues the task, or moves it to the lane that it now belongs in. */
    void add(RoundTask task, long dueAt) {
        First first = firsts.get(task.key);
        if (first != null && first.task != task) {
            leaveLane(task);
            first.followers.add(task);
            if (first.task.entry.lane != null) {
                add(first.task, dueAt);
            }
            return;
        }
        Lane lane;
        if (task.entry.limit < RangeStore.ROUND_SIZE || (first == null && task.isContended())) {
            lane = suspects;
        } else if (first != null) {
            lane = first.followers.isEmpty() ? giveBacks : awaited;
        } else {
            lane = task.job.isAwaited() ? awaited : prefetches;
        }
        if (lane.isEmpty() || dueAt - lane.dueAt < 0) {
            lane.dueAt = dueAt;
        }
        if (task.entry.lane != lane) {
            leaveLane(task);
            lane.tasks.add(task);
            task.entry.lane = lane;
        }
    }

    /** Makes the other tasks of its key wait until this one is removed. */
    void putFirst(RoundTask task) {
        firsts.putIfAbsent(task.key, new First(task, new LinkedHashSet<>(1)));
    }

    void remove(RoundTask task, long now) {
        leaveLane(task);
        First first = firsts.get(task.key);
        if (first != null && first.task == task) {
            firsts.remove(task.key);
            first.followers.forEach(follower -> add(follower, now));
        } else if (first != null) {
            first.followers.remove(task);
        }
    }

    private static void leaveLane(RoundTask task) {
        if (task.entry.lane != null) {
            task.entry.lane.tasks.remove(task);
            task.entry.lane = null;
        }
    }

    /** Whether the task is queued, or is or follows a give-back. Such a task must not run outside the rounds. */
    boolean holds(RoundTask task) {
        return task.entry.lane != null || firsts.containsKey(task.key);
    }

    boolean isEmpty() {
        return awaited.isEmpty() && others.stream().allMatch(Lane::isEmpty);
    }

    /**
     * The lane of the next round, or null if none is due.
     *
     * @param onlyAwaited a round of another lane is running
     */
    @Nullable
    Lane next(long now, boolean onlyAwaited) {
        for (int i = 0; i < others.size() && !onlyAwaited; i++) {
            Lane lane = others.get((turn + i) % others.size());
            long late = -untilDue(lane, now);
            if (awaited.isEmpty() ? late >= 0 : lastWasAwaited && late >= (lane == suspects ? 0 : OVERDUE)) {
                return lane;
            }
        }
        return awaited.isEmpty() ? null : awaited;
    }

    /** The lane for the probe with this number. Probes take turns, and a give-back is spent on one only as a last resort. */
    @Nullable
    Lane forProbe(int number) {
        List<Lane> lanes = new ArrayList<>(List.of(awaited, suspects, prefetches));
        lanes.removeIf(Lane::isEmpty);
        return !lanes.isEmpty() ? lanes.get(number % lanes.size()) : giveBacks.isEmpty() ? null : giveBacks;
    }

    /** Nanoseconds until a lane other than {@link #awaited} is due; {@link Long#MAX_VALUE} if they are empty. */
    long untilDue(long now) {
        return others.stream().mapToLong(lane -> untilDue(lane, now)).min().orElseThrow();
    }

    private static long untilDue(Lane lane, long now) {
        long wait = lane.isEmpty() ? Long.MAX_VALUE : lane.dueAt - now;
        return lane.tasks.size() >= RangeStore.ROUND_SIZE ? Math.min(0, wait) : wait;
    }

    /** After an outage the lanes are due, but not overdue: waiting callers go first. */
    void restartWaits(long now) {
        others.forEach(lane -> lane.dueAt = now);
    }

    /**
     * Removes the oldest tasks of the lane. Those whose callers have left are moved to the background instead.
     *
     * @param trusted so many may share a round whatever their limits are
     */
    List<RoundTask> take(Lane lane, int size, int trusted, long now) {
        turn = lane == awaited ? turn : others.indexOf(lane) + 1;
        lastWasAwaited = lane == awaited;
        List<RoundTask> round = new ArrayList<>();
        for (int room = size; !lane.isEmpty(); ) {
            RoundTask task = lane.tasks.iterator().next();
            room = Math.min(room, Math.max(1, Math.max(task.entry.limit, trusted)));
            if (round.size() >= room) {
                break;
            }
            if (lane == awaited) {
                add(task, now);
            }
            if (task.entry.lane == lane) {
                leaveLane(task);
                round.add(task);
            }
        }
        return round;
    }
}
