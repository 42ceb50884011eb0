package dev.numerator.autoconfigure.settings;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * A known place under {@code numerator}: a group, a map, a list or one value. A group is a record, such as
 * {@link SequenceProperties}, and its components are its settings.
 *
 * @param path the full name, such as {@code numerator.sequences[order].start}.
 */
record Key(
        String name,
        String path,
        ResolvableType type,
        boolean secret,
        @Nullable Key parent) {

    static final String PREFIX = "numerator";

    static Key root(Class<?> record) {
        return new Key(PREFIX, PREFIX, ResolvableType.forClass(record), false, null);
    }

    boolean is(Class<?> kind) {
        return type.toClass() == kind;
    }

    /** A list takes one too, with commas between its items. */
    boolean takesValue() {
        return !is(Map.class) && !type.toClass().isRecord();
    }

    /** The entry of a map, the item of a list or the setting of a group. Null if there can be no such child. */
    @Nullable
    Key child(String word) {
        if (is(Map.class) || (is(List.class) && word.matches("[0-9]+"))) {
            return entry(word);
        }
        Group.Member member = members().get(Spelling.letters(word));
        return member == null ? null : setting(member);
    }

    Key entry(String entry) {
        return new Key(entry, path + "[" + entry + "]", type.getGeneric(is(Map.class) ? 1 : 0), secret, this);
    }

    /** The names of a group's settings. Other keys have none. */
    List<String> settingNames() {
        return members().values().stream().map(Group.Member::name).toList();
    }

    /** The keys at or below this one that take a value, without those in maps and lists. */
    Stream<Key> valueKeys() {
        return takesValue()
                ? Stream.of(this)
                : members().values().stream().map(this::setting).flatMap(Key::valueKeys);
    }

    /** The path as people write it, with brackets only where they are needed. */
    @Override
    public String toString() {
        return path.replaceAll("\\[([A-Za-z][\\w-]*)]", ".$1");
    }

    Key setting(Group.Member member) {
        return new Key(member.name(), path + "." + member.name(), member.type(), member.secret(), this);
    }

    private Map<String, Group.Member> members() {
        return type.toClass().isRecord() ? Group.of(type.toClass()).members : Map.of();
    }
}
