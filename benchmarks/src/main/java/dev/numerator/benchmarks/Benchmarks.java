package dev.numerator.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** Measures the chosen rows and prints a Markdown table. Progress goes to standard error. */
public final class Benchmarks {

    private record Case(Row row, int threads, double target) {}

    private final OptionParser parser = new OptionParser();
    private final OptionSpec<Integer> forks = number("forks", "JVMs per benchmark", 1);
    private final OptionSpec<Integer> warmup = number("warmup", "seconds of warm-up per JVM", 3);
    private final OptionSpec<Integer> seconds = number("seconds", "seconds measured per JVM", 4);
    private final OptionSpec<Integer> threads = parser.accepts("threads", "only this number of threads")
            .withRequiredArg()
            .ofType(Integer.class);
    private final OptionSpec<Void> verbose = parser.accepts("verbose", "show JMH's own output");
    private final OptionSpec<Void> help = parser.accepts("help", "show this help");
    private final OptionSpec<String> filters = parser.nonOptions("only the rows whose name contains one of these");

    private Benchmarks() {}

    public static void main(String[] args) throws IOException {
        try {
            new Benchmarks().run(args);
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage() + "; see --help");
            System.exit(2);
        }
    }

    private void run(String[] args) throws IOException {
        OptionSet options = parser.parse(args);
        if (options.has(help)) {
            parser.printHelpOn(System.out);
            return;
        }
        Meter meter = new Meter(
                atLeast(1, forks, options),
                atLeast(0, warmup, options),
                atLeast(1, seconds, options),
                options.has(verbose));
        // The two sides of a comparison run one after the other, so that both meet the same machine.
        List<String> lines =
                chosen(options).stream().map(c -> compare(c, meter).line()).toList();

        System.out.println(Comparison.HEADER);
        lines.forEach(System.out::println);
        System.out.println();
        System.out.println(Comparison.LEGEND);
        System.out.println(meter.method());
    }

    private List<Case> chosen(OptionSet options) {
        List<String> words = options.valuesOf(filters);
        Predicate<Row> named = row -> words.isEmpty() || words.stream().anyMatch(row.name()::contains);
        List<Case> cases = Row.ALL.stream()
                .filter(named)
                .flatMap(row -> new TreeMap<>(row.targets())
                        .entrySet().stream().map(target -> new Case(row, target.getKey(), target.getValue())))
                .filter(c -> !options.has(threads) || options.valuesOf(threads).contains(c.threads()))
                .toList();
        if (cases.isEmpty()) {
            throw new IllegalArgumentException("no row has that name and number of threads. The rows are "
                    + Row.ALL.stream().map(Row::name).toList());
        }
        return cases;
    }

    private static Comparison compare(Case chosen, Meter meter) {
        Row row = chosen.row();
        int threads = chosen.threads();
        return new Comparison(
                row,
                threads,
                chosen.target(),
                meter.score(row.ours(), threads),
                meter.score(row.peer(), threads),
                row.limit() == null ? null : row.limit().score(meter, threads));
    }

    private OptionSpec<Integer> number(String name, String description, int byDefault) {
        return parser.accepts(name, description)
                .withRequiredArg()
                .ofType(Integer.class)
                .defaultsTo(byDefault);
    }

    private static int atLeast(int minimum, OptionSpec<Integer> option, OptionSet options) {
        int value = options.valueOf(option);
        if (value < minimum) {
            throw new IllegalArgumentException(
                    "--" + option.options().get(0) + " is " + value + " but must be at least " + minimum);
        }
        return value;
    }
}
