package dev.numerator.entity;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A field or getter that carries {@link GeneratedSerial}, with the means to read and write it. */
final class AnnotatedProperty {

    private final Class<?> owner;
    private final String name;
    private final Class<?> type;
    private final GeneratedSerial annotation;
    private final MethodHandle reader;
    private final MethodHandle writer;

    private <M extends AccessibleObject & Member> AnnotatedProperty(
            Class<?> owner, M member, String name, Class<?> type) {
        this.owner = owner;
        this.name = name;
        this.type = type;
        this.annotation = member.getAnnotation(GeneratedSerial.class);
        if (Modifier.isStatic(member.getModifiers())) {
            throw refuse("it is static", "Annotate a property of the instance");
        }
        if (member instanceof Method method && !isGetter(method)) {
            throw refuse("the method is not a getter", "Annotate the field or its getter");
        }
        try {
            this.reader = reader(member).asType(MethodType.methodType(Object.class, Object.class));
            this.writer = writer(member).asType(MethodType.methodType(void.class, Object.class, Object.class));
        } catch (IllegalAccessException | InaccessibleObjectException e) {
            throw refuse(
                    "it cannot be written (" + e.getMessage() + ")",
                    "Use a class that is not a record, in a package that is open to reflection");
        }
    }

    /** The annotated properties of a class and its superclasses. */
    static List<AnnotatedProperty> of(Class<?> owner) {
        Map<String, AnnotatedProperty> found = new LinkedHashMap<>();
        ReflectionUtils.doWithFields(
                owner,
                field -> new AnnotatedProperty(owner, field, field.getName(), field.getType()).addTo(found),
                field -> field.isAnnotationPresent(GeneratedSerial.class));
        ReflectionUtils.doWithMethods(
                owner,
                method ->
                        new AnnotatedProperty(owner, method, propertyName(method), method.getReturnType()).addTo(found),
                method -> !method.isBridge() && method.isAnnotationPresent(GeneratedSerial.class));
        return List.copyOf(found.values());
    }

    private void addTo(Map<String, AnnotatedProperty> found) {
        AnnotatedProperty other = found.putIfAbsent(name, this);
        if (other != null && !other.annotation.equals(annotation)) {
            throw refuse("it is annotated twice, with different settings", "Keep one annotation");
        }
    }

    private static boolean isGetter(Method method) {
        return method.getParameterCount() == 0 && method.getName().matches("get.+");
    }

    private static String propertyName(Method method) {
        return isGetter(method)
                ? StringUtils.uncapitalizeAsProperty(method.getName().substring(3))
                : method.getName();
    }

    private static MethodHandle reader(AccessibleObject member) throws IllegalAccessException {
        member.setAccessible(true);
        return member instanceof Field field
                ? MethodHandles.lookup().unreflectGetter(field)
                : MethodHandles.lookup().unreflect((Method) member);
    }

    private MethodHandle writer(Member member) throws IllegalAccessException {
        if (member instanceof Method getter) {
            Method setter =
                    ReflectionUtils.findMethod(owner, "set" + getter.getName().substring(3), type);
            if (setter != null) {
                setter.setAccessible(true);
                return MethodHandles.lookup().unreflect(setter);
            }
        }
        Field field = member instanceof Field own ? own : ReflectionUtils.findField(owner, name, type);
        if (field == null) {
            throw refuse("the getter has neither a setter nor a field of its name", "Add a setter");
        }
        field.setAccessible(true);
        return MethodHandles.lookup().unreflectSetter(field);
    }

    String name() {
        return name;
    }

    Class<?> type() {
        return type;
    }

    GeneratedSerial annotation() {
        return annotation;
    }

    @Nullable
    Object get(Object entity) {
        try {
            return (Object) reader.invokeExact(entity);
        } catch (Throwable e) {
            throw failed("read", e);
        }
    }

    void set(Object entity, @Nullable Object value) {
        try {
            writer.invokeExact(entity, value);
        } catch (Throwable e) {
            throw failed("written", e);
        }
    }

    private SequenceException failed(String action, Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return new SequenceException(annotation.value(), this + " could not be " + action + ".", cause);
    }

    /** The error that stops start-up on account of this property. */
    SequenceConfigurationException refuse(String problem, String remedy) {
        return new SequenceConfigurationException(
                annotation.value(), "@GeneratedSerial on " + this, null, problem, remedy);
    }

    @Override
    public String toString() {
        return owner.getName() + "." + name;
    }
}
