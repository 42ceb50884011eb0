package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.util.RadixConverter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/** The work that no generator can avoid, with no store behind it. */
final class Limits {

    private static final int BLOCK = 4_096;
    private static final KeyParameter KEY = new KeyParameter(new byte[32]);
    private static final RadixConverter BASE_62 = new RadixConverter(62);
    private static final ThreadLocal<FPEFF1Engine> ENGINES = ThreadLocal.withInitial(() -> {
        FPEFF1Engine engine = new FPEFF1Engine(aes());
        engine.init(true, parameters(new byte[3]));
        return engine;
    });

    private Limits() {}

    static @Nullable Call call(Kind kind, Door door) {
        if (kind == Kind.SCRAMBLED) {
            return cipher(door);
        } else if (kind == Kind.UNORDERED) {
            return blocksPerThread();
        } else if (kind != Kind.PLAIN || door == Door.BATCH) {
            return null;
        } else if (door == Door.MANY_NAMES) {
            Map<String, AtomicLong> counters = new ConcurrentHashMap<>();
            Names.ALL.forEach(name -> counters.put(name, new AtomicLong()));
            return (names, sink) ->
                    sink.consume(requireNonNull(counters.get(names.next())).incrementAndGet());
        }
        AtomicLong counter = new AtomicLong();
        return (names, sink) -> sink.consume(counter.incrementAndGet());
    }

    @SuppressWarnings("ThreadLocalUsage") // One per JVM.
    private static Call blocksPerThread() {
        AtomicLong shared = new AtomicLong();
        // The next value and the block's end, in the middle of a cache line of their own.
        ThreadLocal<long[]> blocks = ThreadLocal.withInitial(() -> new long[18]);
        return (names, sink) -> {
            long[] block = blocks.get();
            if (block[8] == block[9]) {
                block[8] = shared.getAndAdd(BLOCK);
                block[9] = block[8] + BLOCK;
            }
            sink.consume(block[8]++);
        };
    }

    /** The AES that Numerator gives FF1, as it is faster than Bouncy Castle's own. */
    private static BlockCipher aes() {
        return (BlockCipher)
                BeanUtils.instantiateClass(ClassUtils.resolveClassName("dev.numerator.internal.format.JdkAes", null));
    }

    private static Call cipher(Door door) {
        if (door == Door.MANY_NAMES) {
            // Each counter has its own permutation, so the cipher must be given that counter's tweak.
            return (names, sink) -> {
                ENGINES.get().init(true, parameters(names.next().getBytes(US_ASCII)));
                sink.consume(encrypt());
            };
        }
        int count = door == Door.BATCH ? Door.BATCH_SIZE : 1;
        return (names, sink) -> {
            for (int i = 0; i < count; i++) {
                sink.consume(encrypt());
            }
        };
    }

    /** A constant text of a scrambled serial's length, for the price of one encryption. */
    static String scrambled() {
        return HexFormat.of().formatHex(encrypt(), 0, 4);
    }

    private static byte[] encrypt() {
        byte[] digits = new byte[8];
        ENGINES.get().processBlock(digits, 0, digits.length, digits, 0);
        return digits;
    }

    private static FPEParameters parameters(byte[] tweak) {
        return new FPEParameters(KEY, BASE_62, tweak, false);
    }
}
