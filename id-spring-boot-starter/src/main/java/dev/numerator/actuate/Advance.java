package dev.numerator.actuate;

import dev.numerator.Sequence;
import dev.numerator.SequenceException;
import dev.numerator.SequenceGenerator;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** An operator's request to raise one counter. The actuator passes only text, so variables come as a query string. */
record Advance(
        String name,
        long value,
        Map<String, String> variables,
        @Nullable LocalDate date) {

    private static final int MAX_QUOTED = 100;

    static Advance parse(String name, @Nullable String value, @Nullable String variables, @Nullable String date) {
        if (value == null) {
            throw new SequenceException(name, "value is missing. Send a JSON body like {\"value\": \"5000\"}.");
        }
        return new Advance(
                name,
                value(name, value),
                variables == null || variables.isEmpty() ? Map.of() : variables(name, variables),
                date == null ? null : date(name, date));
    }

    void applyTo(SequenceGenerator generator) {
        Sequence sequence = generator.sequence(name);
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            sequence = sequence.with(variable.getKey(), variable.getValue());
        }
        (date == null ? sequence : sequence.on(date)).advanceTo(value);
    }

    private static long value(String name, String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw refusal(name, "value must be a whole number below 2^63", text);
        }
    }

    private static LocalDate date(String name, String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw refusal(name, "date must be a day like 2027-01-31", text);
        }
    }

    private static Map<String, String> variables(String name, String text) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String pair : text.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw refusal(name, "variables must be written like tenant=acme&branch=north", text);
            }
            if (variables.put(parts[0], decoded(name, parts[1])) != null) {
                throw refusal(name, "variables must name each variable once", text);
            }
        }
        return variables;
    }

    private static String decoded(String name, String text) {
        try {
            return StringUtils.uriDecode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw refusal(name, "a variable's value must write % as %25", text);
        }
    }

    private static SequenceException refusal(String name, String rule, String text) {
        return new SequenceException(name, rule + ", but got \"" + StringUtils.truncate(text, MAX_QUOTED) + "\".");
    }
}
