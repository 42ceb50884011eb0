package dev.numerator.entity;

import org.jspecify.annotations.Nullable;

/**
 * A bean that gives the value of a pattern's variable where the entity has no property of that name.
 *
 * <pre>
 * &#64;Bean
 * SerialVariableResolver tenant(CurrentUser user) {
 *     return (sequence, variable) -> variable.equals("tenant") ? user.tenant() : null;
 * }
 * </pre>
 *
 * <p>It is called on the thread that saves the entity. Several beans are asked in their order, until one answers.
 */
@FunctionalInterface
public interface SerialVariableResolver {

    /** The value, or null if this resolver has none. */
    @Nullable
    String resolve(String sequence, String variable);
}
