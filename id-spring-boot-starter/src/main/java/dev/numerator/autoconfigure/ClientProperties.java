package dev.numerator.autoconfigure;

/** The settings under {@code numerator.client}. */
public class ClientProperties {}
