package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.Dbms;
import dev.numerator.benchmarks.DriverNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.IntUnaryOperator;

/**
 * A shop on three replicas takes 500 orders in ten hours, with two rolling deploys. A deploy replaces one replica before
 * each of three orders, and starts the new one before it stops the old.
 */
final class Replicas {

    private static final String PATTERN = "numerator.sequences.order.pattern=ORD-{date:yyyyMMdd}-{seq:6}";
    private static final int REPLICAS = 3;
    private static final int ORDERS = 500;
    private static final long MILLIS_BETWEEN = 72_000;
    private static final List<Integer> DEPLOYS_AT = List.of(ORDERS / 3, 2 * ORDERS / 3);
    private static final int SEEDS = 5;

    /** A jump is the distance, up or down, between the numbers of two orders that follow each other. */
    private record Day(long highest, long jump) {
        Day worst(Day other) {
            return new Day(Math.max(highest, other.highest), Math.max(jump, other.jump));
        }
    }

    private Replicas() {}

    static void run(Dbms dbms) throws IOException {
        report("in turn", day(dbms, order -> order % REPLICAS, () -> 1));
        Day worst = new Day(0, 0);
        for (int seed = 1; seed <= SEEDS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            worst = worst.worst(day(dbms, order -> random.nextInt(REPLICAS), random::nextExponential));
        }
        report("at random, worst of " + SEEDS + " days", worst);
    }

    private static Day day(Dbms dbms, IntUnaryOperator route, DoubleSupplier pause) throws IOException {
        try (Rig rig = new Rig(dbms)) {
            DriverNode[] replicas = new DriverNode[REPLICAS];
            Arrays.setAll(replicas, replica -> rig.node(PATTERN));
            Day day = new Day(0, 0);
            long last = 0;
            for (int order = 0; order < ORDERS; order++) {
                for (int deployAt : DEPLOYS_AT) {
                    int replica = order - deployAt;
                    if (replica >= 0 && replica < REPLICAS) {
                        DriverNode old = replicas[replica];
                        replicas[replica] = rig.node(PATTERN);
                        rig.stop(old);
                    }
                }
                rig.moveClock(Duration.ofMillis(Math.round(MILLIS_BETWEEN * pause.getAsDouble())));
                long number = Rig.number(rig.ledger.add(replicas[route.applyAsInt(order)].numerator.next("order")));
                rig.awaitQuiet();
                day = day.worst(new Day(number, Math.abs(number - last)));
                last = number;
            }
            return day;
        }
    }

    private static void report(String routing, Day day) {
        Row.print(
                "3 replicas, 500 orders, 2 rolling deploys, " + routing,
                Row.text("highest %,d; largest jump %,d", day.highest, day.jump),
                "At most 560; no jump above 50",
                day.highest <= 560 && day.jump <= 50);
    }
}
