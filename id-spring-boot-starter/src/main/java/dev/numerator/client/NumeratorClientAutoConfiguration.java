package dev.numerator.client;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** Draws from an id server in place of a database. */
@AutoConfiguration
public final class NumeratorClientAutoConfiguration {}
