package dev.numerator.server;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** The routes of tinyid and Leaf. */
@AutoConfiguration
@ConditionalOnServer
public final class NumeratorCompatibilityAutoConfiguration {}
