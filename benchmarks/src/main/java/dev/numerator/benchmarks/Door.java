package dev.numerator.benchmarks;

import java.util.Locale;

/** The interfaces through which users get numbers. */
enum Door {
    HANDLE,
    NAME,
    /** By name, or by tenant, over {@value Names#COUNT} of them. */
    MANY_NAMES,
    BATCH,
    CLIENT,
    ANNOTATION,
    HTTP;

    static final int BATCH_SIZE = 1_000;

    boolean serves(Kind kind) {
        return switch (kind) {
            case PLAIN, PADDED, DATED -> true;
            case PER_TENANT -> this != NAME;
            case CHECK_DIGIT, SCRAMBLED, SNOWFLAKE -> this != MANY_NAMES;
            case GAPLESS -> this == HANDLE || this == NAME || this == BATCH || this == ANNOTATION;
            case UNORDERED -> this == HANDLE || this == NAME;
            case ROOMY_SNOWFLAKE, ORDER_NUMBER -> this == HANDLE;
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
