package dev.numerator.entity;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Reads one property, through a field or a getter. */
final class Getter {

    private final String name;
    private final Class<?> type;
    private final MethodHandle handle;

    Getter(Class<?> owner, Member member) throws IllegalAccessException {
        ((AccessibleObject) member).setAccessible(true);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        this.name = nameOf(member);
        this.type = typeOf(owner, member);
        this.handle = (member instanceof Field field
                        ? lookup.unreflectGetter(field)
                        : lookup.unreflect((Method) member))
                .asType(MethodType.methodType(Object.class, Object.class));
    }

    /** The instance's getter of this name, or else its field, or else null. */
    static @Nullable Member find(Class<?> owner, String name) {
        Member getter = ReflectionUtils.findMethod(owner, "get" + StringUtils.capitalize(name));
        Member member = getter != null ? getter : ReflectionUtils.findField(owner, name);
        return member == null || Modifier.isStatic(member.getModifiers()) ? null : member;
    }

    static boolean isGetter(Method method) {
        return method.getParameterCount() == 0 && method.getName().matches("get.+");
    }

    static String nameOf(Member member) {
        return member instanceof Method method && isGetter(method)
                ? StringUtils.uncapitalizeAsProperty(method.getName().substring(3))
                : member.getName();
    }

    /** The type as the owner sees it, with a superclass's type parameter filled in. */
    static Class<?> typeOf(Class<?> owner, Member member) {
        ResolvableType type = member instanceof Field field
                ? ResolvableType.forField(field, owner)
                : ResolvableType.forMethodReturnType((Method) member, owner);
        return Objects.requireNonNullElse(type.resolve(), Object.class);
    }

    String name() {
        return name;
    }

    Class<?> type() {
        return type;
    }

    /** What a getter throws comes through unchanged, unless it is checked. */
    @Nullable
    Object get(Object owner) {
        try {
            return (Object) handle.invokeExact(owner);
        } catch (Throwable e) {
            ReflectionUtils.rethrowRuntimeException(e);
            return null;
        }
    }
}
