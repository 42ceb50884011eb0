package dev.numerator.autoconfigure.settings;

import static org.springframework.boot.context.properties.bind.DataObjectPropertyName.toDashedForm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.ResolvableType;

/** The settings of a record such as {@link SequenceProperties}. Reflection is slow, so each record is inspected once. */
final class Group {

    /** One component of the record, under its dashed name. */
    record Member(
            String name,
            ResolvableType type,
            boolean secret,
            @Nullable DefaultValue byDefault) {}

    private static final ClassValue<Group> ALL = new ClassValue<>() {
        @Override
        protected Group computeValue(Class<?> record) {
            return new Group(record);
        }
    };

    final Constructor<?> constructor;

    /** By the letters of their names, in the constructor's order. */
    final Map<String, Member> members = new LinkedHashMap<>();

    private Group(Class<?> record) {
        RecordComponent[] components = record.getRecordComponents();
        // These records have no constructor but the canonical one.
        constructor = record.getDeclaredConstructors()[0];
        Parameter[] parameters = constructor.getParameters();
        for (int i = 0; i < components.length; i++) {
            RecordComponent component = components[i];
            members.put(
                    Spelling.letters(component.getName()),
                    new Member(
                            toDashedForm(component.getName()),
                            ResolvableType.forType(component.getGenericType()),
                            component.isAnnotationPresent(Secret.class),
                            parameters[i].getAnnotation(DefaultValue.class)));
        }
    }

    static Group of(Class<?> record) {
        return ALL.get(record);
    }
}
