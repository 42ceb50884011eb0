package dev.numerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SerialFormatterTest {

    @Test
    void printsLiteralsDatesAndVariables() {
        assertThat(SerialFormatter.of("ORD-{seq:6}").format(42)).isEqualTo("ORD-000042");
        assertThat(SerialFormatter.of("订单{{{seq: 2}}}号").format(7)).isEqualTo("订单{07}号");
        assertThat(SerialFormatter.of("{shop}/{date:yyyy年MM月dd HH:mm}/{seq}")
                        .format(5, LocalDateTime.of(2027, 3, 4, 5, 6), Map.of("shop", "%s$1")))
                .isEqualTo("%s$1/2027年03月04 05:06/5");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 12, 19, 64})
    void agreesWithTheJdkInAnyOrderOfValues(int width) {
        SerialFormatter formatter = SerialFormatter.of(width == 0 ? "<{seq}>" : "<{seq:" + width + "}>");
        long bound = width == 0 || width > 18 ? Long.MAX_VALUE : (long) Math.pow(10, width);
        Random random = new Random(width);
        for (int i = 0; i < 20_000; i++) {
            long value =
                    i % 2 == 0 ? random.nextLong(Math.min(bound, 2500)) : random.nextLong(bound) >> random.nextInt(64);
            String digits = Long.toString(value);
            assertThat(formatter.format(value))
                    .isEqualTo("<" + "0".repeat(Math.max(0, width - digits.length())) + digits + ">");
        }
        assertThat(SerialFormatter.of("{seq}").format(Long.MAX_VALUE)).isEqualTo("9223372036854775807");
    }

    @Test
    void refusesAValueThatItCannotPrint() {
        assertThatThrownBy(() -> SerialFormatter.of("{seq:3}").format(1000))
                .isInstanceOf(SequenceExhaustedException.class);
        assertThatThrownBy(() -> SerialFormatter.of("{seq:3}").format(-1)).hasMessageContaining("negative");
        assertThatThrownBy(() -> SerialFormatter.of("{date:yy}{seq:3}").format(1))
                .hasMessageContaining("has a date");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                          | holds it 0 times
            ORD-                        | holds it 0 times
            {seq}{seq}                  | holds it 2 times
            ORD-{seq:6                  | not closed
            {date:yyyy-{seq:6}          | not closed
            ORD-seq:6}                  | closes nothing
            {seq:0}                     | from 1 to 64
            {seq:65}                    | from 1 to 64
            {seq:six}                   | from 1 to 64
            {SEQ:6}                     | lower case
            {seq:6}{Check}              | lower case
            {date}{seq}                 | without a format
            {date:--}{seq}              | shows no date
            {yyyyMMdd}{seq:4}           | Write {date:yyyyMMdd}
            {date:YYYYMMdd}{seq}        | Write yyyy
            {date:yyyymmdd}{seq}        | Write MM
            {date:yyyymmddHH}{seq}      | Write MM
            {date:yyyyMMDD}{seq}        | Write dd
            {date:yyyyMMddhh}{seq}      | Write HH
            {date:yyyyMMddHHMM}{seq}    | Write mm
            {date:yyyyMd}{seq}          | Write MM
            {date:yyyyww}{seq}          | Write YYYY
            {date:yyyyE}{seq}           | unknown date field E
            {date:yyyy'W}{seq}          | not closed
            {date:yyyydd}{seq}          | comes round again
            {date:MMdd}{seq}            | comes round again
            {date:yyyyMMHH}{seq}        | comes round again
            {fy}{seq}                   | fiscal-year-start
            {check}{seq}                | after {seq}
            {a}{b}-{seq:4}              | could print the same text
            {a}{seq}                    | could print the same text
            {seq}{a}                    | could print the same text
            {a}-{a}-{seq:4}             | twice
            """)
    void refusesAMalformedPatternWithItsCause(String pattern, String message) {
        assertThatThrownBy(() -> SerialFormatter.of(pattern))
                .isInstanceOf(SequenceConfigurationException.class)
                .hasMessageContaining(message);
    }
}
