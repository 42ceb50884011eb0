package dev.numerator.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** How long an application with a pool takes to start and run its first query, in fresh JVMs, with and without the starter. */
public final class StartUp {

    private static final int ROUNDS = 9;

    private StartUp() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String ours = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("dev.numerator."))
                .collect(Collectors.joining(","));
        List<List<String>> variants =
                List.of(List.of("spring.autoconfigure.exclude=" + ours), declare(1), declare(1_000));
        Score[][] millis = new Score[variants.size()][ROUNDS];
        try (ScratchDatabase database = new ScratchDatabase()) {
            // The first round creates the table.
            for (int round = -1; round < ROUNDS; round++) {
                for (int i = 0; i < variants.size(); i++) {
                    millis[i][Math.max(0, round)] = Score.of(start(database, variants.get(i)));
                }
            }
        }
        double without = Score.median(millis[0]).rate();
        System.out.printf(
                Locale.ROOT,
                "Without the starter: %.0f ms. It adds %.0f ms with one sequence, and %.0f ms with 1,000.%n",
                without,
                Score.median(millis[1]).rate() - without,
                Score.median(millis[2]).rate() - without);
    }

    private static List<String> declare(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Kind.DATED.declare("s" + i).get(0))
                .toList();
    }

    private static double start(ScratchDatabase database, List<String> settings)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName()));
        command.addAll(List.of(StarterApplication.arguments(database.properties())));
        command.addAll(List.of(StarterApplication.arguments(settings)));
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return Double.parseDouble(output.strip());
    }

    /** Prints its milliseconds. */
    public static final class Child {

        private Child() {}

        public static void main(String[] args) {
            long began = System.nanoTime();
            try (ConfigurableApplicationContext context =
                    SpringApplication.run(StarterApplication.Configuration.class, args)) {
                context.getBean(JdbcTemplate.class).execute("SELECT 1");
                System.out.println((System.nanoTime() - began) / 1e6);
            }
        }
    }
}
