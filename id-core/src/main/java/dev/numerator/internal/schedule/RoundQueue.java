package dev.numerator.internal.schedule;

import dev.numerator.internal.spi.RangeStore;
import dev.numerator.store.CounterKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a round, in five lanes. It decides which go next. Not thread-safe; times are readings of {@link
 * System#nanoTime}.
 *
 * <ol>
 *   <li>Tasks with a waiting caller go first, and never share a round with others.
 *   <li>The other lanes take turns, and only one of their rounds runs at a time. So a thread is left for callers.
 *   <li>A give-back goes before every other task of its key, and is awaited as soon as one of those is queued.
 *   <li>An insert cannot pass over a lock. While a name is blamed for one, its new counters go last, and by themselves.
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

        /** Until the store has answered for it, its operation may insert a row. */
        boolean mayInsert = true;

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

    /** New counters of the names that are blamed. Each of its rounds has one name. */
    private final Lane blocked = new Lane();

    private final List<Lane> others = List.of(suspects, prefetches, giveBacks);
    private final Map<String, Long> blamedUntil = new HashMap<>();
    private final Map<CounterKey, First> firsts = new HashMap<>();
    private int turn;
    private boolean lastWasAwaited;

    /** Queues the task, or moves it to the lane that it now belongs in. */
    void add(RoundTask task, long dueAt) {
        Lane lane = laneFor(task);
        if (lane == null) {
            leaveLane(task);
            First first = Objects.requireNonNull(firsts.get(task.key));
            first.followers.add(task);
            reconsider(first.task, dueAt);
            return;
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

    /** Null if the task must wait for a give-back of its key. */
    private @Nullable Lane laneFor(RoundTask task) {
        First first = firsts.get(task.key);
        if (first != null) {
            return first.task != task ? null : first.followers.isEmpty() ? giveBacks : awaited;
        } else if (isBlocked(task, System.nanoTime())) {
            return blocked;
        } else if (task.entry.limit < RangeStore.ROUND_SIZE || task.isContended()) {
            return suspects;
        }
        return task.job.isAwaited() ? awaited : prefetches;
    }

    private void reconsider(RoundTask task, long dueAt) {
        if (task.entry.lane != null) {
            add(task, dueAt);
        }
    }

    /** Blames the commonest name among the inserts of a round that has waited for a lock. A wrong guess only delays it. */
    void blame(List<RoundTask> round, long now, long nanos) {
        blamedUntil.values().removeIf(until -> now - until >= 0);
        round.stream()
                .filter(task -> task.entry.mayInsert)
                .collect(Collectors.groupingBy(task -> task.name, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .ifPresent(commonest -> blamedUntil.put(commonest.getKey(), now + nanos));
        blocked.dueAt = now;
    }

    boolean isBlocked(RoundTask task, long now) {
        Long until = task.entry.mayInsert ? blamedUntil.get(task.name) : null;
        return until != null && until - now > 0;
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
            reconsider(first.task, now);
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
        return awaited.isEmpty() && blocked.isEmpty() && others.stream().allMatch(Lane::isEmpty);
    }

    /**
     * The lane of the next round, or null if none is due.
     *
     * @param onlyAwaited a round of another lane is running
     */
    @Nullable
    Lane next(long now, boolean onlyAwaited) {
        long blockedFor = onlyAwaited ? -1 : -untilDue(blocked, now);
        if (blockedFor >= OVERDUE) {
            return blocked;
        }
        for (int i = 0; i < others.size() && !onlyAwaited; i++) {
            Lane lane = others.get((turn + i) % others.size());
            long late = -untilDue(lane, now);
            if (awaited.isEmpty() ? late >= 0 : lastWasAwaited && late >= (lane == suspects ? 0 : OVERDUE)) {
                return lane;
            }
        }
        return !awaited.isEmpty() ? awaited : blockedFor >= 0 ? blocked : null;
    }

    /** The lane for the probe with this number. Probes take turns, and a give-back is spent on one only as a last resort. */
    @Nullable
    Lane forProbe(int number) {
        List<Lane> lanes = new ArrayList<>(List.of(awaited, suspects, prefetches, blocked));
        lanes.removeIf(Lane::isEmpty);
        return !lanes.isEmpty() ? lanes.get(number % lanes.size()) : giveBacks.isEmpty() ? null : giveBacks;
    }

    /** Nanoseconds until a lane other than {@link #awaited} is due; {@link Long#MAX_VALUE} if they are empty. */
    long untilDue(long now) {
        return others.stream().mapToLong(lane -> untilDue(lane, now)).reduce(untilDue(blocked, now), Math::min);
    }

    private static long untilDue(Lane lane, long now) {
        long wait = lane.isEmpty() ? Long.MAX_VALUE : lane.dueAt - now;
        return lane.tasks.size() >= RangeStore.ROUND_SIZE ? Math.min(0, wait) : wait;
    }

    /** After an outage the lanes are due, but not overdue: waiting callers go first. */
    void restartWaits(long now) {
        others.forEach(lane -> lane.dueAt = now);
        blocked.dueAt = now;
    }

    /**
     * Removes the oldest tasks of the lane. Those that now belong elsewhere, as when their callers have left, are moved.
     *
     * @param trusted so many may share a round whatever their limits are
     */
    List<RoundTask> take(Lane lane, int size, int trusted, long now) {
        turn = others.contains(lane) ? others.indexOf(lane) + 1 : turn;
        lastWasAwaited = lane == awaited;
        List<RoundTask> round = new ArrayList<>();
        List<RoundTask> moved = new ArrayList<>();
        int room = size;
        for (RoundTask task : lane.tasks) {
            if (lane == blocked && !round.isEmpty() && !task.name.equals(round.get(0).name)) {
                continue;
            }
            room = Math.min(room, Math.max(1, Math.max(task.entry.limit, trusted)));
            if (round.size() >= room) {
                break;
            }
            (lane == blocked || laneFor(task) == lane ? round : moved).add(task);
        }
        round.forEach(RoundQueue::leaveLane);
        moved.forEach(task -> add(task, now));
        return round;
    }
}
