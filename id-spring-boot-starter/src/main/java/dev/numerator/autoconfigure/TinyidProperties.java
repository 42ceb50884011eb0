package dev.numerator.autoconfigure;

/** The settings under {@code numerator.server.tinyid}. */
public class TinyidProperties {}
