package dev.numerator.autoconfigure.settings;

import dev.numerator.SequenceConfigurationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Finds the {@link Key} that a property or an environment variable means. {@code maxStep} means {@code max-step}, but
 * the sequences {@code orderId} and {@code order-id} are two. Only a variable matches a sequence's name loosely,
 * because it cannot spell case or punctuation.
 */
final class KeyResolver {

    /** The first name in a .properties file begins with the file's byte-order mark. */
    private static final Pattern OURS = Pattern.compile("(?i)[\\x{FEFF}\\xEF\\xBB\\xBF\\xFE\\xFF]*numerator(?=[.\\[])");

    /** One step of a name: {@code .a} or {@code [a]}. YAML doubles the brackets of a key that is not quoted. */
    private static final Pattern STEP =
            Pattern.compile("\\.?\\[\\[([^\\[\\]]+)]]|\\.?\\[([^\\[\\]]+)]|\\.([^.\\[\\]]+)");

    private static final Pattern VISIBLE_EDGES = Pattern.compile("(?s)[^\\p{Z}\\p{C}](.*[^\\p{Z}\\p{C}])?");

    private final Key root;

    /** An entry of a map, with the index of the first source that named it. */
    private record Declared(Key entry, int source) {}

    /** The entries of all maps, by path. */
    private final Map<String, Declared> declared = new LinkedHashMap<>();

    /** The same entries, by the path of their map and the letters of their name. */
    private final Map<String, List<Key>> lookalikes = new HashMap<>();

    KeyResolver(Key root) {
        this.root = root;
    }

    List<Key> declared() {
        return declared.values().stream().map(Declared::entry).toList();
    }

    /** Every key that takes a value, under the names that are declared so far. */
    Stream<Key> valueKeys() {
        return Stream.concat(Stream.of(root), declared().stream()).flatMap(Key::valueKeys);
    }

    /** The key of a property, or null if it is another program's. Call it for the source of lowest precedence first. */
    @Nullable
    Key ofProperty(Setting setting, int source) {
        Matcher ours = OURS.matcher(setting.name().replace("\0", ""));
        if (!ours.lookingAt()) {
            return null;
        } else if (setting.name().contains("\0")) {
            throw setting.named(Key.PREFIX)
                    .error(null, "is set in a .properties file that was saved as UTF-16", "Save it as UTF-8");
        }
        String steps = setting.name().substring(ours.end());
        setting.checkEncoding(steps, false);
        Key at = root;
        // Another program may set a system property that begins like ours, but none that reaches into a map or a list.
        boolean mayBeForeign = setting.ambient();
        Matcher step = STEP.matcher(steps);
        for (int from = 0; from < steps.length(); from = step.end()) {
            boolean wellFormed = step.region(from, steps.length()).lookingAt();
            String word = wellFormed ? step.group(step.start(1) >= 0 ? 1 : step.start(2) >= 0 ? 2 : 3) : null;
            Key child = word == null ? null : at.child(word);
            if (child == null && mayBeForeign && !at.is(List.class)) {
                return null;
            } else if (child == null) {
                throw unknown(setting, at, word, steps.substring(from));
            } else if (at.is(Map.class)) {
                declare(setting, at, child, step.start(3) < 0, source);
                mayBeForeign = false;
            }
            at = child;
        }
        return mayBeForeign && !at.takesValue() ? null : at;
    }

    /** The key of an environment variable, or null if it has none. The prefix ends in {@code numerator_}. */
    @Nullable
    Key ofVariable(Setting setting, String prefix) {
        if (!StringUtils.startsWithIgnoreCase(setting.name(), prefix)) {
            return null;
        }
        String[] words = setting.name().substring(prefix.length()).split("_+");
        List<Key> found = matches(setting, root, List.of(words));
        if (found.size() > 1) {
            throw setting.error(
                    "could mean any of " + found,
                    "Set it in a file, as a system property or in SPRING_APPLICATION_JSON, where names are exact");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    /** Tries each way to join the words into names: ORDER_ID_START may be order-id.start or order.id.start. */
    private List<Key> matches(Setting setting, @Nullable Key at, List<String> words) {
        if (at == null || words.isEmpty()) {
            return at != null && at.takesValue() ? List.of(at) : List.of();
        }
        List<Key> found = new ArrayList<>();
        for (int end = 1; end <= words.size(); end++) {
            String word = String.join("", words.subList(0, end));
            List<String> rest = words.subList(end, words.size());
            if (at.is(Map.class)) {
                lookalikes(at, word).forEach(entry -> found.addAll(matches(setting, entry, rest)));
            } else {
                found.addAll(matches(setting, at.child(word), rest));
            }
        }
        return found.isEmpty() && at.is(Map.class) ? matchesInNewEntry(setting, at, words) : found;
    }

    private List<Key> matchesInNewEntry(Setting setting, Key map, List<String> words) {
        Key entry = map.entry(words.get(0).toLowerCase(Locale.ROOT));
        List<Key> found = matches(setting, entry, words.subList(1, words.size()));
        if (found.isEmpty()) {
            List<String> names = declared().stream()
                    .filter(key -> key.path().startsWith(map.path() + "["))
                    .map(Key::name)
                    .toList();
            throw setting.error(
                    "is not a known setting of a name under " + map + ", which holds " + names,
                    "The nearest known setting is "
                            + Spelling.nearest(words.get(words.size() - 1), entry.settingNames())
                            + ". A variable can add only a name of one word: declare any other in a file first");
        }
        return found;
    }

    private void declare(Setting setting, Key map, Key entry, boolean bracketed, int source) {
        String name = entry.name();
        if (!VISIBLE_EDGES.matcher(name).matches()) {
            throw setting.error("has a name that begins or ends with a space or an invisible character", "Remove it");
        }
        if (bracketed && setting.file().mayHaveRenamed(name)) {
            throw setting.error(
                    "has an item of a list, or a name that YAML read as the value " + name,
                    "Write each name as a key, with no dash before it, and put such a name in quotes");
        }
        if (declared.putIfAbsent(entry.path(), new Declared(entry, source)) != null) {
            return;
        }
        List<Key> alike = lookalikes(map, name);
        for (Key other : alike) {
            if (!bracketed && Objects.requireNonNull(declared.get(other.path())).source() != source) {
                throw setting.error(
                        "names \"" + name + "\", but another source declares \"" + other.name()
                                + "\", and names are exact",
                        "Write " + other.name() + " to change that one, or [" + name + "] to add another");
            }
        }
        alike.add(entry);
    }

    private List<Key> lookalikes(Key map, String name) {
        return lookalikes.computeIfAbsent(map.path() + "[" + Spelling.letters(name), absent -> new ArrayList<>());
    }

    /** Explains why the rest of a name, which begins with the word, cannot follow the key. */
    private static SequenceConfigurationException unknown(Setting setting, Key at, @Nullable String word, String rest) {
        if (at.takesValue() && !at.is(List.class)) {
            return setting.named(at.toString())
                    .error(
                            at.secret() ? null : rest.startsWith(".") ? "{" + rest.substring(1) + "}" : rest,
                            "takes one value, but was read as a map or a list, as YAML reads text that starts with { or [",
                            "Put the value in quotes, as in pattern: \"{seq:6}\"");
        } else if (word == null) {
            return setting.error(
                    "has an empty name, or brackets that do not pair",
                    "Write it like numerator.sequences[my.name].pattern, with no bracket in the name");
        } else if (at.is(List.class)) {
            return setting.error(at + " is a list", "Write it like [a, b]");
        }
        Key nearest = Objects.requireNonNull(at.child(Spelling.nearest(word, at.settingNames())));
        String remedy = "The nearest known key is " + nearest + ". Known here: " + String.join(", ", at.settingNames());
        if (at.path().endsWith("]")
                && (rest.lastIndexOf('.') > 0 || setting.text().isEmpty())) {
            remedy += ". Quote a pattern, and write a name that has dots in brackets: \"[my.name]\"";
        }
        return setting.error(nearest.secret() ? null : setting.harmlessText(), "is not a known key", remedy);
    }
}
