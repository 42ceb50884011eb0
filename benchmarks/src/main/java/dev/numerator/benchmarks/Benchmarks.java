package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.openjdk.jmh.runner.CompilerHints;

/** Runs a {@link Heat} for each kind, door and JDK, and prints the rows. A whole run also writes the page and the chart. */
public final class Benchmarks {

    private static final Path PAGE = Path.of("docs/benchmark-results.md");
    private static final Path CHART = Path.of("docs/benchmark-chart.svg");

    private static int failures;

    private Benchmarks() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        OptionParser parser = new OptionParser();
        OptionSpec<Integer> turn = parser.accepts("turn", "milliseconds per turn")
                .withRequiredArg()
                .ofType(Integer.class)
                .defaultsTo(500);
        OptionSpec<String> homes = parser.accepts(
                        "java", "a JDK's home; repeat it for several (default: this one and TEST_JAVA_25_HOME)")
                .withRequiredArg();
        OptionSpec<String> filters =
                parser.nonOptions("only the rows whose kind/door contains one of these, such as dated/handle");
        try {
            OptionSet options = parser.parse(args);
            run(
                    options.has(homes) ? options.valuesOf(homes) : defaultHomes(),
                    options.valuesOf(filters),
                    options.valueOf(turn));
            System.exit(failures == 0 ? 0 : 1);
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage());
            parser.printHelpOn(System.err);
            System.exit(2);
        }
    }

    private static List<String> defaultHomes() {
        String own = System.getProperty("java.home");
        String newer = System.getenv("TEST_JAVA_25_HOME");
        return newer == null || Runtime.version().feature() == 25 ? List.of(own) : List.of(own, newer);
    }

    private static void run(List<String> homes, List<String> filters, int turn)
            throws IOException, InterruptedException {
        List<Result> results = new ArrayList<>();
        for (String home : homes) {
            for (Door door : Door.values()) {
                for (Kind kind : Kind.values()) {
                    String name = kind.label() + "/" + door.label();
                    // One server takes all kinds, to share its warm-up.
                    boolean runs = door == Door.HTTP ? kind == Kind.PLAIN : door.serves(kind);
                    if (runs && (filters.isEmpty() || filters.stream().anyMatch(name::contains))) {
                        results.addAll(heat(home, kind, door, turn));
                        if (filters.isEmpty()) {
                            write(results, turn);
                        }
                    }
                }
            }
        }
        if (results.isEmpty()) {
            throw new IllegalArgumentException("no row matches " + filters);
        }
    }

    /** After every heat, so that a run which is stopped keeps what it has measured. */
    private static void write(List<Result> results, int turn) throws IOException {
        String method = String.format(
                Locale.ROOT,
                "Turns of %d ms, on %d cores.",
                turn,
                Runtime.getRuntime().availableProcessors());
        Files.writeString(PAGE, Report.page(results, method));
        Files.writeString(CHART, Chart.svg(results));
    }

    private static List<Result> heat(String home, Kind kind, Door door, int turn)
            throws IOException, InterruptedException {
        // A growing heap would add the cost of its first page faults to whichever side allocates.
        List<String> command = new ArrayList<>(
                List.of(Path.of(home, "bin", "java").toString(), "-Xms768m", "-Xmx768m", "-XX:+AlwaysPreTouch"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        CompilerHints.addCompilerHints(command);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Heat.class.getName()));
        command.addAll(List.of(kind.name(), door.name(), Integer.toString(turn)));
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            System.err.println(kind.label() + "/" + door.label() + " failed:\n" + output);
            failures++;
        }
        List<Result> results = output.lines()
                .filter(line -> line.startsWith(Result.MARK))
                .map(Result::parse)
                .toList();
        results.forEach(result -> System.out.print("Java " + result.java() + " " + Report.row(result)));
        return results;
    }
}
