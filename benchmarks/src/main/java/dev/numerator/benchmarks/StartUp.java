package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.numerator.SequenceGenerator;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/**
 * How long an application with a pool takes to start and run its first query, in fresh JVMs. It starts with and without
 * the starter's jars in turn, on the same settings, so what Spring takes to load them counts on both sides. It is a restart: the
 * table exists, and has recorded every sequence's definition.
 *
 * <p>The arguments are the number of rounds, and cases of the form {@code SOURCE:SEQUENCES[:DELAY]}. The source is
 * {@code yaml}, {@code properties} or {@code environment}, and the delay is that of the database, in milliseconds.
 */
public final class StartUp {

    private static final String PATTERN = "ORD-{date:yyyyMMdd}-{seq:12}";
    private static final Pattern OUR_MODULE = Pattern.compile("id-(core|jdbc|spring-boot-starter)");

    /** The milliseconds until the first query and until the first number, and the classes loaded until the query. */
    private record Start(double query, double number, double classes) {}

    private StartUp() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 9;
        List<String> cases = new ArrayList<>(Stream.of(args).skip(1).toList());
        if (cases.isEmpty()) {
            for (String source : List.of("yaml", "properties", "environment")) {
                IntStream.of(1, 1_000, 10_000, 20_000).forEach(count -> cases.add(source + ":" + count));
            }
            cases.add("yaml:1:20");
        }
        System.out.println("| Case | Without the starter | Added | Added until the first number | Classes added |");
        System.out.println("|---|--:|--:|--:|--:|");
        Path directory = Files.createTempDirectory("start-up");
        try (ScratchDatabase database = new ScratchDatabase()) {
            start(declare(database, database.url(), "yaml", 1, directory), classPath(true, directory));
            for (String each : cases) {
                measure(database, each, rounds, directory);
            }
        } finally {
            FileSystemUtils.deleteRecursively(directory);
        }
    }

    private static void measure(ScratchDatabase database, String label, int rounds, Path directory)
            throws IOException, InterruptedException {
        String[] parts = (label + ":0").split(":", -1);
        int count = Integer.parseInt(parts[1]);
        Duration delay = Duration.ofMillis(Long.parseLong(parts[2]));
        copyDefinition(database, count);
        List<Start> without = new ArrayList<>();
        List<Start> with = new ArrayList<>();
        try (SlowLink link = new SlowLink(database.url(), delay)) {
            String url = delay.isZero() ? database.url() : link.url();
            ProcessBuilder child = declare(database, url, parts[0], count, directory);
            for (int round = 0; round < rounds; round++) {
                without.add(start(child, classPath(false, directory)));
                with.add(start(child, classPath(true, directory)));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f ms | %,.0f ms | %,.0f ms | %,.0f |%n",
                label,
                median(without, Start::query),
                median(with, Start::query) - median(without, Start::query),
                median(with, Start::number) - median(without, Start::query),
                median(with, Start::classes) - median(without, Start::classes));
    }

    /** Records for each sequence the definition under which the first one has issued. */
    private static void copyDefinition(ScratchDatabase database, int count) {
        String names =
                IntStream.range(0, count).mapToObj(i -> "ROW('s" + i + "')").collect(Collectors.joining(","));
        new JdbcTemplate(new DriverManagerDataSource(database.url(), database.user(), database.password()))
                .update("""
                        INSERT IGNORE INTO numerator_sequence (name, scope_key, period_key, high_water, version,
                            suspended_through, expires_at, details, format_version)
                        SELECT name, column_0, period_key, high_water, version,
                            suspended_through, expires_at, details, format_version
                        FROM numerator_sequence, (VALUES %s) names WHERE name = '#definitions' AND scope_key = 's0'
                        """.formatted(names));
    }

    private static ProcessBuilder declare(
            ScratchDatabase database, String url, String source, int count, Path directory) throws IOException {
        ProcessBuilder child = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                Child.class.getName(),
                "--spring.datasource.url=" + url,
                "--spring.datasource.username=" + database.user(),
                "--spring.datasource.password=" + database.password());
        IntStream sequences = IntStream.range(0, count);
        if (source.equals("environment")) {
            sequences.forEach(i -> child.environment().put("NUMERATOR_SEQUENCES_S" + i + "_PATTERN", PATTERN));
            return child;
        }
        boolean yaml = source.equals("yaml");
        String entry = yaml ? "    s%s:\n      pattern: \"%s\"\n" : "numerator.sequences.s%s.pattern=%s\n";
        String text = sequences
                .mapToObj(i -> entry.formatted(i, PATTERN))
                .collect(Collectors.joining("", yaml ? "numerator:\n  sequences:\n" : "", ""));
        Path file = Files.writeString(directory.resolve("application." + source), text);
        child.command().add("--spring.config.additional-location=" + file.toUri());
        return child;
    }

    /** Our modules come as jars, as in an application. A directory on the class path slows the search for every class. */
    private static String classPath(boolean starter, Path directory) {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Matcher ours = OUR_MODULE.matcher(entry);
            if (!ours.find()) {
                entries.add(entry);
            } else if (starter) {
                Path jar = entry.endsWith(".jar") ? Path.of(entry) : directory.resolve(ours.group() + ".jar");
                if (!Files.exists(jar)) {
                    ToolProvider.findFirst("jar")
                            .orElseThrow()
                            .run(System.out, System.err, "cf", jar.toString(), "-C", entry, ".");
                }
                entries.add(jar.toString());
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    private static Start start(ProcessBuilder child, String classPath) throws IOException, InterruptedException {
        child.environment().put("CLASSPATH", classPath);
        Process process = child.redirectError(Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        double[] figures =
                Stream.of(output.split(" ")).mapToDouble(Double::parseDouble).toArray();
        return new Start(figures[0], figures[1], figures[2]);
    }

    private static double median(List<Start> starts, ToDoubleFunction<Start> figure) {
        return starts.stream().mapToDouble(figure).sorted().toArray()[starts.size() / 2];
    }

    /** Prints the figures of a {@link Start}. */
    @EnableAutoConfiguration
    public static final class Child {

        private Child() {}

        public static void main(String[] args) {
            var classes = ManagementFactory.getClassLoadingMXBean();
            long began = System.nanoTime();
            try (ConfigurableApplicationContext context = SpringApplication.run(Child.class, args)) {
                context.getBean(JdbcTemplate.class).execute("SELECT 1");
                long query = System.nanoTime() - began;
                long loaded = classes.getTotalLoadedClassCount();
                if (context.containsBean("numeratorSequenceGenerator")) {
                    context.getBean(SequenceGenerator.class).next("s0");
                }
                long number = System.nanoTime() - began;
                System.out.println(query / 1e6 + " " + number / 1e6 + " " + loaded);
            }
        }
    }
}
