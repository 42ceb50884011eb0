package dev.numerator.autoconfigure.settings;

import dev.numerator.SequenceConfigurationException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The values that are in force at and below one {@link Key}. As in Spring Boot, the highest source wins, and a list comes
 * whole from one source. Spring's binder would search all names for each list, so its time grows with the square of their
 * number.
 */
final class SettingsTree {

    private final Key key;
    private final Map<String, SettingsTree> children = new LinkedHashMap<>();

    /** The highest source that sets anything at or below this key. It has the lowest index. */
    private int source = Integer.MAX_VALUE;

    private @Nullable ValueReader value;

    SettingsTree(Key key) {
        this.key = key;
    }

    /** Puts an entry in its map, even if nothing is set under it. */
    void declare(Key entry) {
        reach(entry, Integer.MAX_VALUE);
    }

    /** Call it on the root, for the highest source first. */
    void add(ValueReader setting, int from) {
        SettingsTree tree = reach(setting.key(), from);
        if (tree != null) {
            tree.value = setting;
        }
    }

    /** Null if a higher source has given this value, or the list that it is in. */
    private @Nullable SettingsTree reach(Key target, int from) {
        if (target.parent() == null) {
            return this;
        }
        SettingsTree parent = reach(target.parent(), from);
        if (parent == null) {
            return null;
        }
        SettingsTree tree = parent.children.computeIfAbsent(target.name(), name -> new SettingsTree(target));
        tree.source = Math.min(tree.source, from);
        return target.takesValue() && tree.source < from ? null : tree;
    }

    /** The record, map, list or value. Only what is in force is read, so a value that is overridden is never checked. */
    @Nullable
    Object build(Function<ValueReader, @Nullable Object> reader) {
        if (key.is(List.class)) {
            return list(reader);
        } else if (key.is(Map.class)) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            children.forEach((name, entry) -> entries.put(name, entry.build(reader)));
            return entries;
        } else if (key.takesValue()) {
            return reader.apply(Objects.requireNonNull(value));
        }
        Group group = Group.of(key.type().toClass());
        List<@Nullable Object> arguments = new ArrayList<>();
        for (Group.Member member : group.members.values()) {
            SettingsTree child = children.get(member.name());
            Object given = child == null ? null : child.build(reader);
            DefaultValue byDefault = member.byDefault();
            if (given != null || byDefault == null) {
                arguments.add(given);
            } else if (byDefault.value().length == 0) {
                arguments.add(new SettingsTree(key.setting(member)).build(reader));
            } else {
                arguments.add(
                        ValueReader.convert(byDefault.value()[0], member.type().toClass()));
            }
        }
        return BeanUtils.instantiateClass(group.constructor, arguments.toArray());
    }

    private List<@Nullable Object> list(Function<ValueReader, @Nullable Object> reader) {
        List<@Nullable Object> items = new ArrayList<>();
        if (value != null) {
            for (String item : StringUtils.commaDelimitedListToStringArray((String) reader.apply(value))) {
                if (!key.entry("0").takesValue()) {
                    throw notAList();
                }
                items.add(item.trim());
            }
            return items;
        }
        while (items.size() < children.size()) {
            SettingsTree item = children.get(Integer.toString(items.size()));
            if (item == null) {
                throw notAList();
            }
            items.add(item.build(reader));
        }
        return items;
    }

    /** Shows no value, because an item may be secret. */
    private SequenceConfigurationException notAList() {
        String problem = "is not a list, or has a gap between its items";
        return new SequenceConfigurationException(null, key.path(), null, problem, "Number them [0], [1] and so on");
    }
}
