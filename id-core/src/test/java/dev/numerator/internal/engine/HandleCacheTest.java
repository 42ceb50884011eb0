package dev.numerator.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandleCacheTest {

    private final HandleCache<String> cache = new HandleCache<>();

    /** "Aa" and "BB" have one hash, so 64 keys of a prefix do. Each call makes a new string. */
    private static String key(int number) {
        return number / 64
                + Integer.toBinaryString(64 + number % 64).replace("0", "Aa").replace("1", "BB");
    }

    @Test
    void answersAsAMapDoesAlsoWhenHashesCollide() {
        Map<Object, String> model = new HashMap<>();
        Random random = new Random(1);
        for (int step = 0; step < 50_000; step++) {
            int number = random.nextInt(1_000);
            Object key = number % 3 == 0 ? List.of("tenant", number) : key(number);
            switch (random.nextInt(4)) {
                case 0 -> {
                    cache.put(key, "handle " + step);
                    model.put(key, "handle " + step);
                }
                case 1 -> {
                    cache.removeIf(key, handle -> true);
                    model.remove(key);
                }
                case 2 -> cache.removeIf(key, handle -> false);
                default -> {}
            }
            assertThat(cache.get(key)).isEqualTo(model.get(key));
        }
    }

    @Test
    void aReaderBesideAWriterGetsNoOtherKeysHandleAndLosesNoneThatStays() {
        List<String> keys =
                IntStream.range(0, 256).mapToObj(HandleCacheTest::key).toList();
        cache.put("stays", "stays");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int step = 0; step < 500_000; step++) {
                String key = keys.get(step % keys.size());
                cache.put(key, key);
                cache.removeIf(key, handle -> true);
            }
        });
        do {
            assertThat(keys).allMatch(key -> {
                String handle = cache.get(key);
                return handle == null || handle.equals(key);
            });
            assertThat(cache.get("stays")).isEqualTo("stays");
        } while (!writer.isDone());
        writer.join();
    }

    @Test
    void forgetsTheKeysThatWereRemoved() {
        WeakReference<Object> first = new WeakReference<>(putAndRemove(key(0)));
        IntStream.range(1, 1_000).forEach(number -> putAndRemove("tenant " + number));
        System.gc();
        assertThat(first.get()).isNull();
    }

    private Object putAndRemove(String key) {
        cache.put(key, key);
        cache.removeIf(key, handle -> true);
        return key;
    }
}
