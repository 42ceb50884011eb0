package dev.numerator.autoconfigure;

/** The settings under {@code numerator.legacy}. */
public class LegacyProperties {}
