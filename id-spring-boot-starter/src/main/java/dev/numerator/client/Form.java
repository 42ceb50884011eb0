package dev.numerator.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The fields of a call or a reply, as {@code application/x-www-form-urlencoded} in UTF-8, for which the JDK is enough.
 * Public only for the server. A field that is missing or malformed throws {@link IllegalArgumentException}.
 */
public final class Form {

    public static final String MEDIA_TYPE = "application/x-www-form-urlencoded";

    private final Map<String, String> fields = new LinkedHashMap<>();

    public static Form parse(String text) {
        Form form = new Form();
        for (String field : text.split("&", -1)) {
            String[] halves = field.split("=", 2);
            if (halves.length == 2) {
                form.with(halves[0], URLDecoder.decode(halves[1], UTF_8));
            }
        }
        return form;
    }

    public Form with(String field, Object value) {
        fields.put(field, value.toString());
        return this;
    }

    public boolean has(String field) {
        return fields.containsKey(field);
    }

    public String text(String field) {
        String value = fields.get(field);
        if (value == null) {
            throw new IllegalArgumentException(field + " is missing");
        }
        return value;
    }

    public long number(String field, long least, long most) {
        try {
            long value = Long.parseLong(text(field));
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(field + " must be a whole number", e);
        }
        throw new IllegalArgumentException(field + " must be from " + least + " to " + most);
    }

    public String encode() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
