package dev.numerator.server;

import org.springframework.boot.autoconfigure.AutoConfiguration;

/** The routes that reserve ranges and lease workers for clients. */
@AutoConfiguration
@ConditionalOnServer
public final class NumeratorRangeAutoConfiguration {}
