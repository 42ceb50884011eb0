package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.CosIdChains;
import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** 2,000 new tenants ask for their first number at once: as the JVM's first work, and again when it is warm. */
final class FirstNumbers {

    private static final int TENANTS = 2_000;
    private static final int WARM_UPS = 2;
    private static final int WARM_BURSTS = 3;
    private static final int GENEROUS_POOL = 100;
    private static final Duration TARGET_LATENCY = Duration.ofMillis(20);

    private record Burst(Crowd crowd, double unrelatedMillis) {}

    private record Bursts(Burst cold, Burst warm) {}

    private FirstNumbers() {}

    static void besideCosId(Dbms dbms, Duration latency) throws IOException {
        String label = Row.text("2,000 first numbers at once, %d ms", latency.toMillis());
        Bursts ours;
        try (Rig rig = new Rig(dbms)) {
            ours = numerator(rig, rig.node(), latency, label);
        }
        Bursts theirs;
        try (Rig rig = new Rig(dbms);
                CosIdChains chains = new CosIdChains(rig.database, rig.link.url(), GENEROUS_POOL)) {
            theirs = coldAndWarm(rig, latency, burst -> cosId(rig, chains, burst));
        }
        String target = latency.equals(TARGET_LATENCY) ? "10× CosId" : "";
        compare(label + ", cold JVM: counters/s, beside CosId on 100 connections", ours.cold, theirs.cold, target);
        compare(label + ", warm JVM: counters/s, beside CosId on 100 connections", ours.warm, theirs.warm, target);
        try (Rig rig = new Rig(dbms);
                CosIdChains chains = new CosIdChains(rig.database, rig.link.url(), CosIdChains.USUAL_POOL)) {
            rig.link.delay(latency);
            compare(
                    label + ", warm JVM: counters/s, beside CosId on 10 connections",
                    ours.warm,
                    cosId(rig, chains, 0),
                    "");
        }
    }

    static void throughServer(Dbms dbms, Duration latency) throws IOException {
        List<String> names = Stream.concat(
                        Stream.of(Rig.TENANTS),
                        IntStream.rangeClosed(0, WARM_UPS + WARM_BURSTS).mapToObj(FirstNumbers::unrelated))
                .toList();
        try (Rig rig = new Rig(dbms)) {
            String label = Row.text("2,000 first numbers through client and server, %d ms", latency.toMillis());
            var unused = numerator(rig, rig.client(names), latency, label);
        }
    }

    private static String unrelated(int burst) {
        return "unrelated" + burst;
    }

    private static Bursts numerator(Rig rig, DriverNode node, Duration latency, String label) {
        Bursts bursts = coldAndWarm(rig, latency, burst -> {
            Crowd crowd = new Crowd(TENANTS, caller -> rig.next(node, burst * TENANTS + caller)).await();
            double unrelated = rig.firstNumberMillis(node, unrelated(burst));
            rig.link.delay(Duration.ZERO);
            rig.awaitQuiet();
            return new Burst(crowd, unrelated);
        });
        report(label + ", cold JVM", bursts.cold);
        report(label + ", warm JVM", bursts.warm);
        return bursts;
    }

    private static Burst cosId(Rig rig, CosIdChains chains, int burst) {
        Crowd crowd = new Crowd(TENANTS, caller -> {
                    String name = "t" + (burst * TENANTS + caller);
                    rig.ledger.add(
                            name + "-" + chains.create(name, CosIdChains.STEP).generate());
                })
                .await();
        chains.closeGenerators();
        return new Burst(crowd, 0);
    }

    /** The first burst, and the median of the warm ones. */
    private static Bursts coldAndWarm(Rig rig, Duration latency, IntFunction<Burst> burst) {
        List<Burst> all = new ArrayList<>();
        for (int i = 0; i <= WARM_UPS + WARM_BURSTS; i++) {
            rig.link.delay(i == 0 || i > WARM_UPS ? latency : Duration.ZERO);
            all.add(burst.apply(i));
        }
        List<Burst> warm = all.stream()
                .skip(1 + WARM_UPS)
                .sorted(Comparator.comparingDouble(one -> one.crowd.servedPerSecond()))
                .toList();
        // A median must not hide a failed call.
        Burst shown =
                warm.stream().filter(one -> one.crowd.failed() > 0).findFirst().orElse(warm.get(WARM_BURSTS / 2));
        return new Bursts(all.get(0), shown);
    }

    private static void report(String label, Burst burst) {
        Crowd crowd = burst.crowd;
        Row.print(
                label,
                Row.text(
                        "%,d failed, p99 %,.0f ms; then another name %s",
                        crowd.failed(), crowd.p99Millis(), Rig.describe(burst.unrelatedMillis)),
                "No failure, p99 under 1 s",
                crowd.failed() == 0 && crowd.p99Millis() < 1_000);
    }

    private static void compare(String label, Burst ours, Burst theirs, String target) {
        double our = ours.crowd.servedPerSecond();
        double their = theirs.crowd.servedPerSecond();
        Row.print(label, Row.text("%,.0f to %,.0f: %.1f×", our, their, our / their), target, our >= 10 * their);
    }
}
