package dev.numerator.entity;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the objects whose missing numbers a MyBatis statement would write.
 *
 * <p>A parameter may also be an old row that the statement only refers to, or one that its dynamic SQL leaves out.
 * Numbering those would break a gapless series. So each unset property briefly holds a marker of its own, the SQL is
 * built without being run, and the markers that it binds name the objects.
 */
final class InsertedObjects {

    /** Arbitrary, and unlike any real value. */
    private static final long FIRST_MARKER = 8_613_740_529_000_000_000L;

    /** MyBatis 3.6 keeps a value in its mapping, where 3.5 keeps it among the additional parameters. */
    private static final boolean MAPPINGS_HOLD_VALUES =
            ReflectionUtils.findMethod(ParameterMapping.class, "getValue") != null;

    private final EntityNumbering numbering;
    private final Map<Class<?>, List<Field>> containerFields = new ConcurrentHashMap<>();

    InsertedObjects(EntityNumbering numbering) {
        this.numbering = numbering;
    }

    /** In the order of the parameters. An object appears once for each such property. */
    List<Object> by(MappedStatement statement, Object parameter) {
        List<Mark> marks = new ArrayList<>();
        try {
            for (Object candidate : candidates(parameter)) {
                mark(candidate, marks);
            }
            if (marks.isEmpty()) {
                return List.of();
            }
            BoundSql sql = statement.getBoundSql(parameter);
            Set<String> bound = boundValues(sql, statement.getConfiguration().newMetaObject(parameter));
            return marks.stream()
                    .filter(mark -> bound.contains(mark.text) || sql.getSql().contains(mark.text))
                    .map(Mark::entity)
                    .toList();
        } finally {
            marks.forEach(mark -> mark.property.set(mark.entity, mark.before));
        }
    }

    private void mark(Object entity, List<Mark> marks) {
        for (SerialField field : numbering.fieldsOf(entity.getClass()).all()) {
            if (field.isUnsetIn(entity)) {
                AnnotatedProperty property = field.property();
                long marker = FIRST_MARKER + marks.size();
                Mark mark = new Mark(entity, property, property.get(entity), Long.toString(marker));
                property.set(entity, property.type() == String.class ? mark.text : (Object) marker);
                marks.add(mark);
            }
        }
    }

    /** The parameters, and what their own collections hold, as in {@code <foreach collection="order.lines">}. */
    private List<Object> candidates(Object parameter) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> found = new ArrayList<>();
        for (Object object : Containers.flatten(parameter)) {
            if (seen.add(object)) {
                found.add(object);
                for (Field field : containerFields.computeIfAbsent(object.getClass(), this::findContainerFields)) {
                    found.addAll(Containers.flatten(ReflectionUtils.getField(field, object)));
                }
            }
        }
        return found;
    }

    private List<Field> findContainerFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(type, fields::add, field -> {
            Class<?> element = elementType(ResolvableType.forField(field, type));
            return !Modifier.isStatic(field.getModifiers())
                    && element != field.getType()
                    && (element == Object.class || !numbering.fieldsOf(element).isEmpty())
                    && field.trySetAccessible();
        });
        return fields;
    }

    /** What an array, collection or map holds; any other type stands for itself. */
    static Class<?> elementType(ResolvableType type) {
        if (type.isArray()) {
            return type.getComponentType().toClass();
        }
        if (!ResolvableType.NONE.equals(type.asCollection())) {
            return type.asCollection().getGeneric(0).toClass();
        }
        return ResolvableType.NONE.equals(type.asMap())
                ? type.toClass()
                : type.asMap().getGeneric(1).toClass();
    }

    private static Set<String> boundValues(BoundSql sql, MetaObject parameter) {
        Set<String> values = new HashSet<>();
        for (ParameterMapping mapping : sql.getParameterMappings()) {
            Object value = valueOf(mapping, sql, parameter);
            if (value instanceof String || value instanceof Long) {
                values.add(value.toString());
            }
        }
        return values;
    }

    private static @Nullable Object valueOf(ParameterMapping mapping, BoundSql sql, MetaObject parameter) {
        if (MAPPINGS_HOLD_VALUES) {
            Object held = SystemMetaObject.forObject(mapping).getValue("value");
            // An absent value is a bare Object.
            if (held == null || held.getClass() != Object.class) {
                return held;
            }
        }
        String name = mapping.getProperty();
        return sql.hasAdditionalParameter(name) ? sql.getAdditionalParameter(name) : parameter.getValue(name);
    }

    private record Mark(
            Object entity,
            AnnotatedProperty property,
            @Nullable Object before,
            String text) {}
}
