package dev.numerator.autoconfigure.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.TextResourceOrigin.Location;
import org.springframework.core.io.Resource;

/** The text of a configuration file. It shows what Spring Boot's loader has changed: YAML loads 0100 as 64. */
final class SourceFile {

    /** An unquoted scalar, after its anchor and tag. */
    private static final Pattern SCALAR = Pattern.compile("(?:[&!]\\S+\\s+)*([\\w.:+-]+)");

    /** How a key is named once YAML has read it as a boolean, null or a number. */
    private static final Pattern CONVERTED = Pattern.compile("true|false|null|-?[0-9][0-9.E]*");

    private static final Pattern TYPED_AS_CONVERTED = Pattern.compile("(?<![\\w+-])(" + CONVERTED + ")[]\"' ]*[:.]");
    private static final Pattern NOT_ASCII = Pattern.compile("([\\x80-\\xFF]+)");
    private static final Pattern TWO_CHARS = Pattern.compile("[^\\x00-\\uFFFF]");

    final @Nullable String name;
    final boolean isProperties;
    final boolean isYaml;

    /** The runs of bytes that are not ASCII, each byte as one character, which is how a .properties file is loaded. */
    private final String notAscii;

    /** With one char for each code point, because YAML counts its columns in those. */
    private final List<String> lines;

    private final Set<String> typedAsConverted;

    /** Null stands for a source that is no file. */
    SourceFile(@Nullable Resource resource) {
        name = resource == null ? null : String.valueOf(resource.getFilename());
        isProperties = name != null && (name.endsWith(".properties") || name.endsWith(".env"));
        isYaml = name != null && !isProperties;
        String bytes;
        try {
            bytes = resource != null && resource.isReadable() ? resource.getContentAsString(ISO_8859_1) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        notAscii = String.join(" ", all(NOT_ASCII, isProperties ? bytes : ""));
        // YAML is UTF-8, or UTF-16 with a byte-order mark.
        boolean utf16 = bytes.startsWith("\u00FE\u00FF") || bytes.startsWith("\u00FF\u00FE");
        String text = isYaml ? new String(bytes.getBytes(ISO_8859_1), utf16 ? UTF_16 : UTF_8) : "";
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
        lines = TWO_CHARS.matcher(text).replaceAll("?").lines().toList();
        typedAsConverted = all(TYPED_AS_CONVERTED, text);
    }

    private static Set<String> all(Pattern pattern, String text) {
        Set<String> found = new HashSet<>();
        for (Matcher matcher = pattern.matcher(text); matcher.find(); ) {
            found.add(matcher.group(1));
        }
        return found;
    }

    /** The text that YAML took for a number or a boolean. */
    Optional<String> scalarAt(@Nullable Location location) {
        if (location == null || location.getLine() >= lines.size()) {
            return Optional.empty();
        }
        String line = lines.get(location.getLine());
        Matcher scalar = SCALAR.matcher(line).region(Math.min(location.getColumn(), line.length()), line.length());
        return scalar.lookingAt() ? Optional.of(scalar.group(1)) : Optional.empty();
    }

    /** Whether YAML may have made this key from another: 7 from 007, false from no, or 0 from the first item of a list. */
    boolean mayHaveRenamed(String key) {
        return isYaml && CONVERTED.matcher(key).matches() && !typedAsConverted.contains(key);
    }

    /** Whether the text holds bytes of the file that were each taken for a character. Escapes are not such bytes. */
    boolean hasGarbled(String text) {
        Matcher suspect = NOT_ASCII.matcher(text);
        return suspect.find() && notAscii.contains(suspect.group());
    }
}
