package dev.numerator.autoconfigure;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a setting whose value is never shown, and never trimmed. */
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
@interface Secret {}
