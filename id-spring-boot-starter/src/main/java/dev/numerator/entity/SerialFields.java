package dev.numerator.entity;

import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceGenerator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The numbered fields of one application's classes, found once per class. It serves any persistence framework. */
final class SerialFields {

    private final SequenceCatalog catalog;
    private final Supplier<SequenceGenerator> generator;
    private final Map<Class<?>, List<SerialField>> byClass = new ConcurrentHashMap<>();

    SerialFields(SequenceCatalog catalog, Supplier<SequenceGenerator> generator) {
        this.catalog = catalog;
        this.generator = generator;
    }

    /** The fields of a class. One that cannot be numbered is refused by name. */
    List<SerialField> of(Class<?> type) {
        return byClass.computeIfAbsent(type, this::bind);
    }

    private List<SerialField> bind(Class<?> type) {
        return AnnotatedProperty.of(type).stream()
                .map(property -> new SerialField(property, catalog, generator))
                .toList();
    }
}
