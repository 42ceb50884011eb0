package dev.numerator.autoconfigure.settings;

import static dev.numerator.autoconfigure.settings.TypedConfiguration.file;
import static dev.numerator.autoconfigure.settings.TypedConfiguration.properties;
import static dev.numerator.autoconfigure.settings.TypedConfiguration.yaml;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.management.ThreadMXBean;
import dev.numerator.CheckDigit;
import dev.numerator.Numerator;
import dev.numerator.Reset;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.jdbc.JdbcRowStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class SettingsReaderTest {

    private static final String KEY = "hunter2-hunter2-hunter2";

    @Test
    void namesAreExactWithAndWithoutBrackets() {
        Map<String, SequenceProperties> sequences = read(yaml("""
                        numerator:
                          sequences:
                            order: { start: 1 }
                            Order: { start: 2 }
                            order-id: { start: 3 }
                            order_id: { start: 4 }
                            orderid: { start: 5 }
                            order id: { start: 6 }
                            订单: { start: 7 }
                            发票: { start: 8 }
                            "[order.id]": { start: 9 }
                            [a.b]: { start: 10 }
                            2027: { start: 11 }
                            "007": { start: 12 }
                        """)).sequences();
        assertThat(sequences.keySet())
                .containsExactly(
                        "order",
                        "Order",
                        "order-id",
                        "order_id",
                        "orderid",
                        "order id",
                        "订单",
                        "发票",
                        "order.id",
                        "a.b",
                        "2027",
                        "007");
        assertThat(sequences.values())
                .extracting(SequenceProperties::start)
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L, 11L, 12L);
    }

    @Test
    void aNameAloneIsDeclaredAndHidesNoSetting() {
        Map<String, SequenceProperties> sequences = read(
                        yaml("numerator:\n  datasource:\n  sequences:\n    b:\n    c:\n    d: { start: }\n"),
                        properties("numerator.sequences.c.start=5"))
                .sequences();
        assertThat(sequences).containsOnlyKeys("b", "c", "d");
        assertThat(sequences.get("c").start()).isEqualTo(5);
    }

    @Test
    void anEmptyMapDeclaresAName() {
        assertThat(read(yaml("numerator.sequences: { a: {} }")).sequences()).containsOnlyKeys("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void yamlNumbersMeanWhatWasTypedInAWindowsFile(String charset) {
        String text = "\uFEFF" + """
                numerator.zone: +10:00
                numerator:
                  timeout: 5 s
                  sequences:
                    a: { pattern: "😀订单{seq}", start: &first 0100, step: 1_000, zone: +08:00 }
                    b:
                      start: *first # as above
                      fiscal-year-start: 04-01
                      scrambleKey: 01234567012345670123
                """.replace("\n", "\r\n");
        NumeratorProperties read = read(file("application.yaml", text.getBytes(Charset.forName(charset))));
        assertThat(read.zone()).isEqualTo(ZoneId.of("+10:00"));
        assertThat(read.timeout()).isEqualTo(Duration.ofSeconds(5));
        assertThat(read.sequences().get("a"))
                .extracting("pattern", "start", "step", "zone")
                .containsExactly("😀订单{seq}", 100L, 1000L, ZoneId.of("+08:00"));
        assertThat(read.sequences().get("b"))
                .extracting("start", "fiscalYearStart", "scrambleKey")
                .containsExactly(100L, MonthDay.of(4, 1), "01234567012345670123");
    }

    @Test
    void propertiesMayHaveAMarkQuotesSpacesAndEscapes() {
        Map<String, SequenceProperties> sequences =
                read(properties("\uFEFF" + """
                        numerator.sequences.a.pattern = "N\\u00ba \\u8ba2-{seq:6}" \s
                        # 订单
                        numerator.sequences.a.reset=Daily\s
                        numerator.sequences.a.check='mod-97'
                        numerator.sequences[b.c].RESET=fiscal_year
                        numerator.sequences[b.c].max_step=0100
                        """.replace("\n", "\r\n"))).sequences();
        assertThat(sequences.get("a"))
                .extracting("pattern", "reset", "check")
                .containsExactly("Nº 订-{seq:6}", Reset.DAILY, CheckDigit.MOD97);
        assertThat(sequences.get("b.c")).extracting("reset", "maxStep").containsExactly(Reset.FISCAL_YEAR, 100L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timout: 5s                                    | numerator.timout = "5s"   | key is numerator.timeout
            timeout: 3                                    | timeout = "3"             | with its unit
            zone: CST                                     | zone = "CST"              | Asia/Shanghai
            max-counters: 9999999999                      | "9999999999"              | up to 2147483647
            sequence: { a: { start: 1 } }                 | sequence.a.start = "1"    | key is numerator.sequences
            sequences: [a, b]                             | sequences[0] = "a"        | no dash
            sequences: { a: { patern: "A{seq}" } }        | a.patern = "A{seq}"       | key is numerator.sequences.a.pattern
            sequences: { a: { pattern: {seq:6} } }        | a.pattern = "{seq:6}"     | in quotes
            sequences: { a: "ORD-{seq:6}" }               | a = "ORD-{seq:6}"         | numerator.sequences.a.pattern
            sequences: { a: { reset: day } }              | reset = "day"             | nearest is daily
            sequences: { a: { reset: no } }               | reset = "no"              | never
            sequences: { a: { start: 1.50 } }             | start = "1.50"            | whole number
            sequences: { a: { epoch: 20250101 } }         | epoch = "20250101"        | 1735689600000
            sequences: { a: { fiscal-year-start: 31-12 } } | start = "31-12"          | first of April
            client: { urls: { a: b } }                    | urls is a list            | [a, b]
            sequences: { a.b: { start: 1 } }              | a.b.start                 | "[my.name]"
            sequences: { 007: { start: 1 } }              | read as the value 7       | name in quotes
            sequences: { no: { start: 1 } }               | read as the value false   | name in quotes
            sequences: { "a ": { start: 1 } }             | a .start                  | space
            sequences: { "a]": { start: 1 } }             | a].start                  | brackets
            sequences: { a: { max-step: 1, maxStep: 2 } } | maxStep = "2"             | also set as
            sequences: { a: { pattern: "${date:yy}{seq}" } } | "${date:yy}{seq}"      | Remove the $
            sequences: { a: { pattern: "${SHOP}-{seq}" } }   | "${SHOP}-{seq}"        | not resolved
            sequences: { a: { pattern: "“A{seq}”" } }     | a.pattern                 | straight quotes
            """)
    void mistakesInYamlAreNamed(String line, String property, String remedy) {
        assertThat(refusal(yaml("numerator:\n  " + line))).contains(property, remedy, "application.yaml, line 2");
    }

    @Test
    void propertiesThatWouldBeMisreadAreRefused() {
        String pattern = "numerator.sequences.a.pattern=订单-{seq}";
        for (Charset charset : List.of(UTF_8, Charset.forName("GBK"))) {
            assertThat(refusal(file("a.properties", pattern.getBytes(charset)))).contains("a.pattern", "ISO-8859-1");
        }
        assertThat(refusal(file("a.properties", pattern.getBytes(UTF_16)))).contains("UTF-16");
        assertThat(refusal(properties("numerator.sequences.订单.start=1"))).contains("ISO-8859-1");
        assertThat(refusal(properties("numerator.sequences.a.pattern=A{seq} # orders")))
                .contains("comment");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sequences: { a: { scramble-kye: %s } }",
                "sequences: { a: { cipher: %s } }",
                "sequences: { a: { scramble-key:%s } }",
                "sequences: { a: { scramble-key: {%s} } }",
                "sequences: { a: { scramble-key: [%s] } }",
                "sequences: { a: { scramble-key: a, scrambleKey: %s } }",
                "sequences: { scramble-key: %s }",
                "scramble-key: %s",
                "datasource: { pasword: hunter2 }"
            })
    void aMisplacedSecretIsNotShown(String line) {
        assertThat(refusal(yaml("numerator:\n  " + line.replace("%s", KEY)))).doesNotContain("hunter2");
    }

    @Test
    void variablesReachDeclaredNamesOrAddAWord() {
        NumeratorProperties read = read(
                environment(Map.of(
                        "NUMERATOR_SEQUENCES_ORDER_PATTERN", "B{seq}",
                        "NUMERATOR_SEQUENCES_ORDER_ID_MAX_STEP", "7",
                        "NUMERATOR_SEQUENCES_ORDERID_START", "8",
                        "NUMERATOR_SEQUENCES_BILL_FISCAL_YEAR_START", "04-01",
                        "NUMERATOR_SEQUENCES_BILL_SCRAMBLEKEY", "${KEY}",
                        "NUMERATOR_MAX_COUNTERS", "500",
                        "KEY", KEY)),
                yaml("numerator.sequences: { Order: { pattern: '${UNSET}', start: 3 }, order-id: null }"));
        assertThat(read.maxCounters()).isEqualTo(500);
        assertThat(read.sequences()).containsOnlyKeys("Order", "order-id", "bill");
        assertThat(read.sequences().get("Order")).extracting("pattern", "start").containsExactly("B{seq}", 3L);
        assertThat(read.sequences().get("order-id"))
                .extracting("maxStep", "start")
                .containsExactly(7L, 8L);
        assertThat(read.sequences().get("bill"))
                .extracting("fiscalYearStart", "scrambleKey")
                .containsExactly(MonthDay.of(4, 1), KEY);
    }

    @Test
    void anOverrideThatCouldMissItsSequenceIsRefused() {
        PropertySource<?> file = yaml("numerator.sequences: { order: null, Order: null, order-id: null }");
        assertThat(refusal(environment(Map.of("NUMERATOR_SEQUENCES_ORDER_START", "5")), file))
                .contains("sequences.order.start", "sequences.Order.start");
        assertThat(refusal(environment(Map.of("NUMERATOR_SEQUENCES_BILL_ID_START", "5")), file))
                .contains("NUMERATOR_SEQUENCES_BILL_ID_START = \"5\"", "in a file first");
        assertThat(refusal(environment(Map.of("NUMERATOR_SEQUENCES_ORDER_PATERN", "5")), file))
                .contains("setting is pattern");
        assertThat(refusal(properties("numerator.sequences.orderId.start=5"), file))
                .contains("Write order-id", "[orderId]");
        assertThat(read(properties("numerator.sequences[orderId].start=5"), file)
                        .sequences())
                .containsOnlyKeys("order", "Order", "order-id", "orderId");
    }

    @Test
    void strayVariablesAndSystemPropertiesAreLeftAlone() {
        String link = "tcp://127.0.0.1:80";
        NumeratorProperties read = read(
                new MapPropertySource("systemProperties", Map.of("numerator.home", "/opt", "numerator.zone", "UTC")),
                environment(Map.of(
                        "NUMERATOR_PORT", link,
                        "NUMERATOR_SERVICE_HOST", "127.0.0.1",
                        "NUMERATOR_PORT_80_TCP", link,
                        "NUMERATOR_SERVER_PORT", link,
                        "NUMERATOR_SEQUENCES_PORT_80_TCP_PROTO", "tcp",
                        "NUMERATOR_DATASOURCE_HOST", "db",
                        "NUMERATOR_", "")));
        assertThat(read.zone()).isEqualTo(ZoneId.of("UTC"));
        assertThat(read.sequences()).isEmpty();
    }

    @Test
    void aSystemPropertyThatLacksItsIndexInAListIsRefused() {
        assertThat(refusal(new MapPropertySource(
                        "systemProperties", Map.of("numerator.databases.url", "jdbc:h2:mem:ids"))))
                .contains("numerator.databases is a list");
    }

    @Test
    void aSourceThatCannotListItsNamesIsAsked() {
        PropertySource<?> vault = new PropertySource<Object>("vault") {
            @Override
            public Object getProperty(String name) {
                return name.equals("numerator.sequences.a.scramble-key") ? KEY : null;
            }
        };
        assertThat(read(vault, yaml("numerator.sequences.a:"))
                        .sequences()
                        .get("a")
                        .scrambleKey())
                .isEqualTo(KEY);
    }

    @Test
    void keysFollowThePropertiesClassesThroughMapsAndLists() {
        Service service = new SettingsBinder()
                .read(
                        ConfigurationPropertySources.from(List.of(
                                environment(Map.of(
                                        "NUMERATOR_CLIENTS_BIG_SHOP_URLS_0", "c", "NUMERATOR_PORT", "tcp://db:1")),
                                yaml("numerator: { urls: 'a,b', clients: { big-shop: { urls: [a, b] } } }"))),
                        Service.class,
                        "");
        assertThat(service.urls()).containsExactly("a", "b");
        assertThat(service.clients().get("big-shop").urls()).containsExactly("c");
    }

    @Test
    void aListComesWholeFromTheHighestSourceThatHasIt() {
        PropertySource<?> file = yaml("""
                numerator.databases: [{ url: a, username: app }, { url: b }]
                numerator.client.urls: [a, b]
                numerator.sequences: { "订 单": { excluded-workers: [1, 2-3] } }
                """);
        NumeratorProperties read = read(yaml("numerator: { databases: [{ url: c }], client.urls: [] }"), file);
        assertThat(read.databases()).containsExactly(new NumeratorProperties.Datasource("c", null, null, null));
        assertThat(read.client().urls()).isEmpty();
        assertThat(read.sequences().get("订 单").excludedWorkers()).containsExactly("1", "2-3");
        assertThat(read(file).databases()).extracting("url").containsExactly("a", "b");
        assertThat(read(yaml("numerator.databases: []"), file).databases()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "databases[0].url=a\nnumerator.databases[2].url=hunter2",
                "databases=jdbc:h2:mem:;PASSWORD=hunter2"
            })
    void aListThatCannotBeBoundIsNamedAndNotShown(String lines) {
        assertThat(refusal(properties("numerator." + lines)))
                .contains("numerator.databases", "[0], [1]")
                .doesNotContain("hunter2");
    }

    @Test
    void aListIsNotMixedFromItsTwoFormsInTwoSources() {
        PropertySource<?> commas = properties("numerator.client.urls=a , b");
        PropertySource<?> items = properties("numerator.client.urls[1]=d\nnumerator.client.urls[0]=c,");
        assertThat(read(commas, items).client().urls()).containsExactly("a", "b");
        assertThat(read(items, commas).client().urls()).containsExactly("c,", "d");
        assertThat(refusal(properties("numerator.client.urls[1]=e"), items)).contains("numerator.client.urls", "gap");
    }

    @Test
    void theDefaultsAreThoseOfPlainJava() {
        assertThat(read())
                .extracting("timeout", "reserve", "maxCounters", "table")
                .containsExactly(
                        Numerator.DEFAULT_TIMEOUT,
                        Numerator.DEFAULT_RESERVE,
                        Numerator.DEFAULT_MAX_COUNTERS,
                        JdbcRowStore.DEFAULT_TABLE);
    }

    @Test
    void anEmptyValueRestoresTheDefault() {
        assertThat(read(yaml("numerator.timeout:"), yaml("numerator.timeout: 9s"))
                        .timeout())
                .isEqualTo(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-01-01", "2025-01-01T08:00:00+08:00", "1735689600000"})
    void anEpochHasThreeForms(String epoch) {
        assertThat(read(yaml("numerator.sequences.a.epoch: " + epoch))
                        .sequences()
                        .get("a")
                        .epoch())
                .isEqualTo(Instant.parse("2025-01-01T00:00:00Z"));
    }

    @Test
    void variablesMayHaveTheApplicationsPrefix() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .replace(
                        "systemEnvironment",
                        environment(Map.of("SHOP_NUMERATOR_TABLE", "ours", "NUMERATOR_ZONE", "UTC")));
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .environment(environment)
                .environmentPrefix("shop")
                .run()) {
            assertThat(context.getBean(NumeratorProperties.class))
                    .extracting("table", "zone")
                    .containsExactly("ours", null);
        }
    }

    @Test
    void theFileIsReadOnceHoweverManySequencesItHas() throws IOException {
        AtomicInteger reads = new AtomicInteger();
        PropertySource<?> file = new YamlPropertySourceLoader()
                .load("many", new ByteArrayResource(manySequences(1000).getBytes(UTF_8)) {
                    @Override
                    public String getContentAsString(Charset charset) throws IOException {
                        reads.incrementAndGet();
                        return super.getContentAsString(charset);
                    }
                })
                .get(0);
        Map<String, SequenceProperties> sequences = read(file).sequences();
        assertThat(sequences).hasSize(1000);
        assertThat(sequences.get("999"))
                .extracting("start", "excludedWorkers")
                .containsExactly(999L, List.of("1", "2"));
        assertThat(reads).hasValue(1);
    }

    /** Allocated bytes stand for the work, as they do not depend on the machine's load. A square would give 16 times. */
    @ParameterizedTest
    @ValueSource(strings = {"yaml", "yaml on one line", "properties", "environment"})
    void fourTimesTheSequencesTakeAboutFourTimesTheWork(String kind) {
        read(declaring(kind, 1));
        assertThat(bytesToRead(kind, 1000)).isLessThan(6 * bytesToRead(kind, 250));
    }

    private static long bytesToRead(String kind, int count) {
        PropertySource<?> source = declaring(kind, count);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        int found = read(source).sequences().size();
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(found).isEqualTo(count);
        return bytes;
    }

    private static PropertySource<?> declaring(String kind, int count) {
        Map<String, Object> variables = new HashMap<>();
        StringBuilder lines = new StringBuilder();
        StringJoiner line = new StringJoiner(", ", "numerator.sequences: { ", " }");
        for (int i = 0; i < count; i++) {
            variables.put("NUMERATOR_SEQUENCES_S" + i + "_EXCLUDED_WORKERS_0", "1");
            lines.append("numerator.sequences.s" + i + ".excluded-workers[0]=1\n");
            line.add("s" + i + ": { start: 1, excluded-workers: [1, 2] }");
        }
        return switch (kind) {
            case "yaml" -> yaml(manySequences(count));
            case "properties" -> properties(lines.toString());
            case "environment" -> environment(variables);
            default -> yaml(line.toString());
        };
    }

    private static String manySequences(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "  " + i + ": { start: 0" + i + ", excluded-workers: [1, 2] }\n")
                .collect(Collectors.joining("", "numerator.sequences:\n", ""));
    }

    private static PropertySource<?> environment(Map<String, Object> variables) {
        return new SystemEnvironmentPropertySource("systemEnvironment", variables);
    }

    private static NumeratorProperties read(PropertySource<?>... sources) {
        return new SettingsBinder()
                .read(ConfigurationPropertySources.from(List.of(sources)), NumeratorProperties.class, "");
    }

    private static String refusal(PropertySource<?>... sources) {
        SequenceConfigurationException refusal =
                catchThrowableOfType(SequenceConfigurationException.class, () -> read(sources));
        assertThat(refusal).hasNoCause();
        return refusal.getMessage();
    }

    @EnableConfigurationProperties(NumeratorProperties.class)
    static class Application {}

    record Service(List<String> urls, Map<String, Client> clients) {}

    record Client(List<String> urls) {}
}
