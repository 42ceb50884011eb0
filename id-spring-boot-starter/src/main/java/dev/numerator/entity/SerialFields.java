package dev.numerator.entity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The numbered fields of one class. */
final class SerialFields {

    private final List<SerialField> all;

    SerialFields(List<SerialField> all) {
        this.all = all;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    List<SerialField> all() {
        return all;
    }

    /** Whether the property of this name is annotated. */
    boolean has(String property) {
        return named(property) != null;
    }

    @Nullable
    SerialField named(String property) {
        for (SerialField field : all) {
            if (field.property().name().equals(property)) {
                return field;
            }
        }
        return null;
    }
}
