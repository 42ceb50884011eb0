package dev.numerator.actuate;

import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The rule of {@code @ConditionalOnEnabledHealthIndicator}, whose package differs between Spring Boot 3 and 4. */
final class HealthEnabled implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Environment environment = context.getEnvironment();
        return environment.getProperty(
                "management.health.numerator.enabled",
                Boolean.class,
                environment.getProperty("management.health.defaults.enabled", Boolean.class, true));
    }
}
