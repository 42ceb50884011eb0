package dev.numerator.benchmarks;

import java.util.List;
import java.util.Locale;

/** The kinds of sequence, each with its settings and its fastest peer. */
enum Kind {
    PLAIN(true, "CosId", "type=segment"),
    UNORDERED(true, "CosId", "ordered=false"),
    PADDED(false, "CosId", "pattern={seq:12}"),
    DATED(false, "CosId", "pattern=ORD-{date:yyyyMMdd}-{seq:12}"),
    PER_TENANT(false, "CosId", "pattern=INV-{tenant}-{date:yyyyMMdd}-{seq:12}"),
    CHECK_DIGIT(false, "CosId + Luhn", "pattern={seq:12}{check}"),
    SCRAMBLED(false, "CosId + Sqids", "pattern={seq:8}", "alphabet=base62", "scramble-key=a key for the benchmarks"),
    GAPLESS(true, "Spring's incrementer", "type=gapless"),
    SNOWFLAKE(true, "CosId", "type=snowflake"),
    /** A layout whose sequence no generator can use up. */
    ROOMY_SNOWFLAKE(true, "CosId", "type=snowflake", "worker-bits=2", "sequence-bits=20"),
    ORDER_NUMBER(false, "MyBatis-Plus", "type=snowflake", "pattern={date:yyyyMMddHHmmssSSS}{seq:19}");

    final boolean numeric;
    final String peer;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> settings;

    Kind(boolean numeric, String peer, String... settings) {
        this.numeric = numeric;
        this.peer = peer;
        this.settings = List.of(settings);
    }

    /** The properties that declare a sequence of this kind. */
    List<String> declare(String name) {
        return settings.stream()
                .map(setting -> "numerator.sequences." + name + "." + setting)
                .toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether the layout caps the rate at 4,096 ids per millisecond. */
    boolean isCapped() {
        return this == SNOWFLAKE || this == ORDER_NUMBER;
    }
}
