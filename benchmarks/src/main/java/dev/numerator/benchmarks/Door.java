package dev.numerator.benchmarks;

import java.util.List;
import java.util.Locale;

/** The interfaces through which users get numbers. */
enum Door {
    HANDLE,
    NAME,
    /** By name, or by tenant, over {@value Names#COUNT} of them. */
    MANY_NAMES,
    /** As {@link #HANDLE}, in a node's first seconds. */
    YOUNG_HANDLE,
    YOUNG_NAME,
    BATCH,
    CLIENT,
    ANNOTATION,
    HTTP;

    static final int BATCH_SIZE = 1_000;

    boolean serves(Kind kind) {
        if (isYoung()) {
            return kind == Kind.UNORDERED || (kind == Kind.PADDED && this == YOUNG_NAME);
        }
        return switch (kind) {
            case PLAIN, PADDED, DATED, CHECK_DIGIT, SCRAMBLED, SNOWFLAKE -> true;
            case PER_TENANT -> this != NAME;
            case GAPLESS -> this != CLIENT && this != HTTP;
            case UNORDERED -> this == HANDLE || this == NAME;
            case ROOMY_SNOWFLAKE, ORDER_NUMBER -> this == HANDLE;
        };
    }

    boolean isYoung() {
        return this != whenGrown();
    }

    /** The door that makes the same call on a node of any age. */
    Door whenGrown() {
        return this == YOUNG_HANDLE ? HANDLE : this == YOUNG_NAME ? NAME : this;
    }

    /** The properties that declare the sequences of a kind behind this door. Other names need no declaration. */
    List<String> declare(Kind kind) {
        boolean each = this == MANY_NAMES && kind != Kind.PLAIN && kind != Kind.PADDED && kind != Kind.PER_TENANT;
        return (each ? Names.ALL : List.of(Names.ONE))
                .stream().flatMap(name -> kind.declare(name).stream()).toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
