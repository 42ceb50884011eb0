package dev.numerator.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What a person reads when the application does not start. */
@ExtendWith(OutputCaptureExtension.class)
class StartupReportTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pattern: {date:yyyy}-{seq:4}                        | Value: {date:yyyy}-{seq:4} | in quotes
            { scramble-key: hunter2, pattern: A-{seq:6} }       | line 4                     | in quotes
            scramble-key: *hunter2                              | line 4                     | in quotes
            pattern: {seq:6}                                    | Value: "{seq:6}"           | in quotes
            "[a\\tb].x": 1                                      | a?b                        | Known here
            `\tpattern: "A{seq}"`                                | line 4                     | (TAB)
            rest: daily                                         | Value: "daily"             | sequences.order.reset
            scramble-key: "'hunter2-hunter2-hunter2'"           | order.scramble-key         | Remove them
            """)
    void namesTheCauseAndNoSecret(
            String line, String cause, String remedy, @TempDir Path directory, CapturedOutput output)
            throws IOException {
        Path file = Files.writeString(
                directory.resolve("application.yaml"), "numerator:\n  sequences:\n    order:\n      " + line + "\n");
        assertThatException()
                .isThrownBy(() -> new SpringApplicationBuilder(Application.class)
                        .web(WebApplicationType.NONE)
                        .run("--spring.config.location=" + file.toUri()));
        assertThat(output.getAll())
                .contains("Numerator cannot start", cause, remedy)
                .doesNotContain("hunter2");
    }

    @ImportAutoConfiguration(NumeratorAutoConfiguration.class)
    static class Application {}
}
