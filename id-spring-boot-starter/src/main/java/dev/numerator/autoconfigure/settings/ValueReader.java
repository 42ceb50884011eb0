package dev.numerator.autoconfigure.settings;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;
import org.springframework.util.ClassUtils;

/** Turns the text of one setting into its value, and rejects text that could mean two things. */
record ValueReader(Setting setting, Key key, PlaceholdersResolver placeholders) {

    private static final Pattern OUR_PLACEHOLDER = Pattern.compile("(?<!\\\\)\\$\\{(seq|date|fy|check)[:}]");
    private static final Pattern EDGES = Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+\\z");
    private static final Pattern COMMENT = Pattern.compile("\\s#\\s+[^{}]*$");
    private static final Pattern TYPOGRAPHIC = Pattern.compile("[“”‘’].*[“”‘’]");
    private static final Pattern QUOTES = Pattern.compile("^([\"'])(.*)\\1$");

    private static final Map<Class<?>, String> EXPECTED = Map.of(
            Duration.class, "a whole number with its unit, such as 500ms, 3s or 10m",
            ZoneId.class, "a region such as Asia/Shanghai, or an offset such as +08:00",
            MonthDay.class, "a month and a day, such as 04-01 for the first of April",
            Instant.class, "an instant, such as 2025-01-01, 2025-01-01T00:00:00Z or 1735689600000",
            Long.class, "a whole number in decimal digits, up to " + Long.MAX_VALUE,
            Integer.class, "a whole number in decimal digits, up to " + Integer.MAX_VALUE,
            Boolean.class, "true or false");

    /** Null stands for the default. It is the value of a setting that is left empty and does not take text. */
    @Nullable
    Object read() {
        String typed = setting.text();
        boolean ours = !key.secret() && OUR_PLACEHOLDER.matcher(typed).find();
        rejectIf(ours, typed, "has ${...}, which Spring replaces with a property", "Remove the $");
        String text = String.valueOf(placeholders.resolvePlaceholders(typed));
        setting.checkEncoding(text, !key.secret());
        if (key.secret()) {
            boolean changed = setting.value() instanceof Number
                    && setting.file().scalarAt(setting.location()).isEmpty();
            rejectIf(changed, text, "was read as a number, which may have changed it", "Put it in quotes");
            return text;
        }
        boolean unresolved = text.contains("${") && !typed.contains("\\${");
        rejectIf(unresolved, text, "holds a placeholder that was not resolved", "Set what it names, or remove the $");
        text = tidy(text);
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(key.type().toClass());
        if (type == String.class || type == List.class) {
            return text;
        }
        try {
            return text.isEmpty() ? null : convert(text, type);
        } catch (ConversionException | DateTimeException | IllegalArgumentException e) {
            throw setting.error(text, "is not a value that this setting takes", remedy(text, type));
        }
    }

    /** Only YAML has quotes and comments after a value, and drops trailing spaces. People type them everywhere. */
    private String tidy(String typed) {
        String text = EDGES.matcher(typed).replaceAll("");
        rejectIf(TYPOGRAPHIC.matcher(text).matches(), text, "stands in typographic quotes", "Use straight quotes");
        boolean comment = setting.file().isProperties && COMMENT.matcher(text).find();
        rejectIf(comment, text, "ends in a comment, which would be part of the value", "Put it on a line of its own");
        return setting.file().isYaml ? text : QUOTES.matcher(text).replaceFirst("$2");
    }

    private void rejectIf(boolean faulty, String text, String problem, String remedy) {
        if (faulty) {
            throw setting.error(key.secret() ? null : text, problem, remedy);
        }
    }

    static @Nullable Object convert(String text, Class<?> type) {
        if (type == ZoneId.class) {
            // Spring's converter also takes CST and IST, each of which stands for several zones.
            return ZoneId.of(text);
        } else if (type == MonthDay.class) {
            return MonthDay.parse(text, DateTimeFormatter.ofPattern("[--]M-d", Locale.ROOT));
        } else if (type == Instant.class) {
            return instant(text);
        }
        boolean number = Number.class.isAssignableFrom(type);
        boolean withoutUnit = type == Duration.class && text.matches("[+-]?0*[1-9][0-9]*");
        if (withoutUnit || (number && !text.matches("[+-]?[0-9]+(_[0-9]+)*"))) {
            throw new IllegalArgumentException("Spring would guess a base or a unit");
        }
        String compact = number || type == Duration.class ? text.replaceAll("[_ ]", "") : text;
        return ApplicationConversionService.getSharedInstance().convert(compact, type);
    }

    /** Milliseconds need 12 digits. A shorter number is probably seconds, or a date without its dashes. */
    private static Instant instant(String text) {
        if (text.matches("0|[0-9]{12,13}")) {
            return Instant.ofEpochMilli(Long.parseLong(text));
        }
        return text.contains("T")
                ? OffsetDateTime.parse(text).toInstant()
                : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    private static String remedy(String text, Class<?> type) {
        if (!type.isEnum()) {
            return "Write " + EXPECTED.getOrDefault(type, "a " + type.getSimpleName());
        }
        List<String> choices = Arrays.stream(type.getEnumConstants())
                .map(choice -> ((Enum<?>) choice).name())
                .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        return "The nearest is " + Spelling.nearest(text, choices) + ". Use one of " + String.join(", ", choices);
    }
}
