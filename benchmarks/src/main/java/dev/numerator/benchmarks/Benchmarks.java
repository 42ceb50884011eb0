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
import java.util.NavigableSet;
import java.util.TreeSet;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.openjdk.jmh.runner.CompilerHints;

/** Runs a {@link Heat} for each kind, door and JDK, and prints the rows. A whole run, or one with {@code --save}, also writes the page and the chart. */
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
        OptionSpec<Void> save = parser.accepts("save", "replace these rows in the page, and keep the others");
        OptionSpec<String> filters =
                parser.nonOptions("only the rows whose kind/door contains one of these, such as dated/handle");
        try {
            OptionSet options = parser.parse(args);
            run(
                    options.has(homes) ? options.valuesOf(homes) : defaultHomes(),
                    options.valuesOf(filters),
                    options.valueOf(turn),
                    options.has(save) || options.valuesOf(filters).isEmpty());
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

    private static void run(List<String> homes, List<String> filters, int turn, boolean save)
            throws IOException, InterruptedException {
        String method = String.format(
                Locale.ROOT,
                "Turns of %d ms, on %d cores.",
                turn,
                Runtime.getRuntime().availableProcessors());
        NavigableSet<Row> page = new TreeSet<>(Row.ORDER);
        if (save && !filters.isEmpty()) {
            String old = Files.readString(PAGE);
            if (!old.contains(method)) {
                throw new IllegalArgumentException(PAGE + " was measured in another way. This run has: " + method);
            }
            page.addAll(Report.rows(old));
        }
        boolean matched = false;
        for (String home : homes) {
            for (Door door : Door.values()) {
                for (Kind kind : Kind.values()) {
                    String name = kind.label() + "/" + door.label();
                    // One server takes all kinds, to share its warm-up.
                    boolean runs = door == Door.HTTP ? kind == Kind.PLAIN : door.serves(kind);
                    if (runs && (filters.isEmpty() || filters.stream().anyMatch(name::contains))) {
                        matched = true;
                        List<Row> rows = heat(home, kind, door, turn);
                        if (save && !rows.isEmpty()) {
                            // After every heat, so that a run which is stopped keeps what it has measured.
                            rows.forEach(page::remove);
                            page.addAll(rows);
                            Files.writeString(PAGE, Report.page(page, method));
                            Files.writeString(CHART, Chart.svg(page));
                        }
                    }
                }
            }
        }
        if (!matched) {
            throw new IllegalArgumentException("no row matches " + filters);
        }
    }

    private static List<Row> heat(String home, Kind kind, Door door, int turn)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Path.of(home, "bin", "java").toString()));
        if (!door.isYoung()) {
            // A growing heap would add the cost of its first page faults to whichever side allocates.
            command.addAll(List.of("-Xms768m", "-Xmx768m", "-XX:+AlwaysPreTouch"));
        }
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
        List<Row> rows = output.lines()
                .filter(line -> line.startsWith(Result.MARK))
                .map(Result::parse)
                .map(Report::row)
                .toList();
        rows.forEach(row -> System.out.println("Java " + row.java() + " " + row.text()));
        return rows;
    }
}
