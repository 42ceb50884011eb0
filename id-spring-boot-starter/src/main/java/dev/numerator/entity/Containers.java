package dev.numerator.entity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unpacks the collections, maps and arrays in which frameworks pass entities. */
final class Containers {

    private Containers() {}

    /** The objects inside, in order and without nulls; or the value itself, if it is no container. */
    static List<Object> flatten(@Nullable Object value) {
        List<Object> found = new ArrayList<>();
        collect(value, found);
        return found;
    }

    private static void collect(@Nullable Object value, List<Object> found) {
        if (value instanceof Collection<?> elements) {
            elements.forEach(element -> collect(element, found));
        } else if (value instanceof Map<?, ?> map) {
            collect(map.values(), found);
        } else if (value instanceof Object[] array) {
            collect(Arrays.asList(array), found);
        } else if (value != null) {
            found.add(value);
        }
    }
}
