package dev.numerator.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The fields of a call or a reply, as {@code application/x-www-form-urlencoded} in UTF-8, for which the JDK is enough. */
public final class Form {

    public static final String MEDIA_TYPE = "application/x-www-form-urlencoded";

    private final Map<String, String> encoded = new LinkedHashMap<>();
    private Function<String, RuntimeException> invalid = IllegalArgumentException::new;

    /** Reading a missing or malformed field throws {@link IllegalArgumentException}. Of two with one name, the first counts. */
    public static Form parse(String text) {
        Form form = new Form();
        for (String field : text.split("&", -1)) {
            String[] halves = field.split("=", 2);
            if (halves.length == 2) {
                form.encoded.putIfAbsent(halves[0], halves[1]);
            }
        }
        return form;
    }

    /** Chooses another exception for a missing or malformed field. */
    public Form failingWith(Function<String, RuntimeException> exception) {
        invalid = exception;
        return this;
    }

    public Form with(String field, Object value) {
        encoded.put(field, URLEncoder.encode(value.toString(), UTF_8));
        return this;
    }

    /** Sets all fields of the other form. */
    public Form withAll(Form other) {
        encoded.putAll(other.encoded);
        return this;
    }

    /** The fields that {@link #withAll} must add to {@code earlier} to make this form. */
    Form changesSince(Form earlier) {
        Form changes = new Form().withAll(this);
        changes.encoded.entrySet().removeIf(earlier.encoded.entrySet()::contains);
        return changes;
    }

    public boolean has(String field) {
        return encoded.containsKey(field);
    }

    /** The value as it was sent, not decoded. */
    public String raw(String field) {
        String value = encoded.get(field);
        if (value == null) {
            throw invalid.apply(field + " is missing");
        }
        return value;
    }

    public String text(String field) {
        String value = raw(field);
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid.apply(field + " is not percent-encoded");
        }
    }

    public long number(String field, long least, long most) {
        try {
            long value = Long.parseLong(text(field));
            if (value < least || value > most) {
                throw invalid.apply(field + " must be from " + least + " to " + most);
            }
            return value;
        } catch (NumberFormatException e) {
            throw invalid.apply(field + " must be a whole number");
        }
    }

    public String encode() {
        return encoded.entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue())
                .collect(Collectors.joining("&"));
    }
}
