package dev.numerator.benchmarks.counters;

import com.google.common.base.Throwables;
import dev.numerator.benchmarks.Dbms;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Runs each case on each database in a JVM of its own, and prints one table. The arguments choose databases and cases; the
 * default is all. It ends with status 1 if a case broke off, as it does when a value repeats.
 */
public final class ManyCounters {

    private interface Body {
        void run(Dbms dbms) throws Exception;
    }

    private record Case(String name, Body body, List<String> javaOptions) {
        Case(String name, Body body) {
            this(name, body, List.of());
        }
    }

    private static final List<Case> CASES = List.of(
            new Case("first-2ms", dbms -> FirstNumbers.besideCosId(dbms, Duration.ofMillis(2))),
            new Case("first-20ms", dbms -> FirstNumbers.besideCosId(dbms, Duration.ofMillis(20))),
            new Case("first-client", dbms -> FirstNumbers.throughServer(dbms, Duration.ofMillis(20))),
            new Case("load-one", dbms -> OneCounterLoad.run(dbms, List.of(1))),
            new Case("load-nodes", dbms -> OneCounterLoad.run(dbms, List.of(8, 32))),
            new Case("load-many", dbms -> ManyCountersLoad.run(dbms, 1)),
            new Case("load-slow", dbms -> ManyCountersLoad.run(dbms, 10)),
            new Case("midnight", dbms -> Midnight.run(dbms, false), List.of(Midnight.HEAP)),
            new Case("midnight-outage", dbms -> Midnight.run(dbms, true), List.of(Midnight.HEAP)),
            new Case("recovery", Recovery::run),
            new Case("abandoned", AbandonedCalls::run),
            new Case("locked", LockedRows::run),
            new Case("shutdown", Shutdown::run),
            new Case("eviction", Eviction::run),
            new Case("suspended", Suspended::run),
            new Case("replicas", Replicas::run),
            new Case("relay", Relay::run));

    private static final Path LOGS = Path.of("benchmarks", "target", "many-counters");
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private ManyCounters() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(args));
        List<Dbms> databases = choose(List.of(Dbms.values()), ManyCounters::word, words);
        List<Case> cases = choose(CASES, Case::name, words);
        if (!words.isEmpty()) {
            System.err.println("Unknown: " + words + ". Choose from mysql, postgresql and the cases "
                    + CASES.stream().map(Case::name).toList());
            System.exit(2);
        }
        Files.createDirectories(LOGS);
        Table table = new Table(databases);
        boolean complete = true;
        for (Case chosen : cases) {
            for (Dbms dbms : databases) {
                complete &= fork(chosen, dbms, table);
            }
        }
        System.out.print(table.markdown());
        System.exit(complete ? 0 : 1);
    }

    /** The options that the words name, or all if they name none. Removes those words. */
    private static <T> List<T> choose(List<T> options, Function<T, String> name, List<String> words) {
        List<T> named = options.stream()
                .filter(option -> words.contains(name.apply(option)))
                .toList();
        words.removeAll(named.stream().map(name).toList());
        return named.isEmpty() ? options : named;
    }

    private static String word(Dbms dbms) {
        return dbms.name().toLowerCase(Locale.ROOT);
    }

    private static boolean fork(Case chosen, Dbms dbms, Table table) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(chosen.javaOptions);
        // CosId's workers finish their pass over closed generators, and would log an error for each.
        command.add("-Dlogging.level.me.ahoo.cosid=off");
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
        command.addAll(List.of(chosen.name, dbms.name()));
        Path log = LOGS.resolve(chosen.name + "-" + word(dbms) + ".log");
        long began = System.nanoTime();
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
        boolean complete = child.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS) && child.exitValue() == 0;
        child.destroyForcibly().waitFor();
        Files.readAllLines(log).forEach(line -> table.read(dbms, line));
        if (!complete) {
            table.add(dbms, new Row("`" + chosen.name + "`", "broke off: see " + log, "Runs to its end", false));
        }
        System.err.printf(Locale.ROOT, "%s on %s: %.0f s%n", chosen.name, dbms.title, Crowd.millisSince(began) / 1e3);
        return complete;
    }

    /** Runs one case on one database. */
    public static final class Child {

        private Child() {}

        public static void main(String[] args) {
            int status = 0;
            try {
                choose(CASES, Case::name, new ArrayList<>(List.of(args)))
                        .get(0)
                        .body
                        .run(Dbms.valueOf(args[1]));
            } catch (Exception | OutOfMemoryError e) {
                System.err.println(Throwables.getStackTraceAsString(e));
                status = 1;
            }
            System.exit(status);
        }
    }
}
