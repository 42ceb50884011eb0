package dev.numerator.benchmarks;

import dev.numerator.Sequence;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** A million tenants draw once each. It reports the heap that is in use afterwards; run it with -Xmx256m. */
public final class MillionTenants {

    private static final int TENANTS = 1_000_000;
    private static final int CALLERS = 8;
    private static final double MEGABYTE = 1 << 20;

    private MillionTenants() {}

    public static void main(String[] args) {
        try (StarterApplication application = new StarterApplication(
                List.of("numerator.sequences.invoice.pattern=INV-{tenant}-{date:yyyy}-{seq:5}"))) {
            Sequence invoice = application.generator.sequence("invoice");
            long began = System.nanoTime();
            long first = new ForkJoinPool(CALLERS)
                    .submit(() -> IntStream.range(0, TENANTS)
                            .parallel()
                            .filter(i ->
                                    invoice.with("tenant", "tenant" + i).next().endsWith("-00001"))
                            .count())
                    .join();
            System.gc();
            System.out.printf(
                    Locale.ROOT,
                    "%d of %d tenants got their number 1 in %.0f s. After a collection, %.0f of %.0f MB are in use.%n",
                    first,
                    TENANTS,
                    (System.nanoTime() - began) / 1e9,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MEGABYTE,
                    Runtime.getRuntime().maxMemory() / MEGABYTE);
        }
    }
}
