package dev.numerator.autoconfigure;

/** The settings under {@code numerator.server.leaf}. */
public class LeafProperties {}
