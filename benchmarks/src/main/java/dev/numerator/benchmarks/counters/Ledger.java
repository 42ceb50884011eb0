package dev.numerator.benchmarks.counters;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** All that was issued, to prove that nothing came twice. It is small, so that it adds little to a measured heap. */
final class Ledger {

    /** Among a million different texts, two share a fingerprint in one run of 37 million. */
    private final LongStream.Builder fingerprints = LongStream.builder();

    private final Map<Integer, BitSet> numbers = new ConcurrentHashMap<>();

    String add(String text) {
        long fingerprint =
                Hashing.farmHashFingerprint64().hashString(text, UTF_8).asLong();
        synchronized (fingerprints) {
            fingerprints.add(fingerprint);
        }
        return text;
    }

    /** Draws numbers from a counter. One thread at a time may draw from it. */
    void draw(int counter, int count, LongSupplier next) {
        BitSet seen = numbers.computeIfAbsent(counter, first -> new BitSet());
        for (int i = 0; i < count; i++) {
            int number = Math.toIntExact(next.getAsLong());
            checkState(!seen.get(number), "Counter %s issued %s twice", counter, number);
            seen.set(number);
        }
    }

    /** Call it once, at the end. */
    void check() {
        long[] sorted = fingerprints.build().sorted().toArray();
        long repeats = IntStream.range(1, sorted.length)
                .filter(i -> sorted[i] == sorted[i - 1])
                .count();
        checkState(repeats == 0, "%s of %s texts were repeats", repeats, sorted.length);
    }
}
