package dev.numerator.internal.engine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Handles by their name or their variables. Reading takes no lock.
 *
 * <p>A map holds them all. An index in front of it has each key beside its handle in one array. That spares a call the map's
 * entry, which is a cache miss when there are thousands of keys. Whatever the index does not find is looked up in the map.
 *
 * <p>A slot never gets a second key. So a reader that races with a writer finds its own key's handle, or none.
 */
final class HandleCache<T> {

    /** Keys with equal hashes are left to the map, which finds them in logarithmic time. */
    private static final int PROBES = 8;

    /** The golden ratio's fraction, which scatters the neighbouring hashes of "shop1" and "shop2". */
    private static final int SCATTER = 0x9E3779B9;

    private final Map<Object, T> all = new ConcurrentHashMap<>();

    /** A key at each even place, and its handle after it. Its length is a power of two. */
    private volatile @Nullable Object[] index = new Object[4];

    /** How many keys the index has. Removed ones count until it is built again. */
    private int keys;

    @SuppressWarnings("unchecked") // Only handles follow a key.
    @Nullable
    T get(Object key) {
        @Nullable Object[] slots = index;
        int slot = find(slots, key, false);
        Object handle = slot < 0 ? null : slots[slot + 1];
        return handle != null ? (T) handle : all.get(key);
    }

    synchronized void put(Object key, T handle) {
        all.put(key, handle);
        if (4 * keys < index.length) {
            write(index, key, handle);
        } else {
            @Nullable Object[] slots = new Object[8 * Integer.highestOneBit(all.size() + all.size() / 4)];
            keys = 0;
            all.forEach((each, its) -> write(slots, each, its));
            index = slots;
        }
    }

    synchronized void removeIf(Object key, Predicate<T> test) {
        T handle = all.get(key);
        if (handle != null && test.test(handle)) {
            all.remove(key);
            write(index, key, null);
        }
    }

    private void write(@Nullable Object[] slots, Object key, @Nullable T handle) {
        int slot = find(slots, key, handle != null);
        if (slot >= 0) {
            keys += slots[slot] == null ? 1 : 0;
            slots[slot] = key;
            slots[slot + 1] = handle;
        }
    }

    /** The key's slot, else a free one if that is asked for, else -1. */
    private static int find(@Nullable Object[] slots, Object key, boolean orFree) {
        int hash = key.hashCode();
        int first = (hash * SCATTER) >>> Integer.numberOfLeadingZeros(slots.length - 1);
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = (first + 2 * probe) & (slots.length - 2);
            Object found = slots[slot];
            if (found == null) {
                return orFree ? slot : -1;
            } else if (found == key || (found.hashCode() == hash && key.equals(found))) {
                return slot;
            }
        }
        return -1;
    }
}
