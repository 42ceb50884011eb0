package dev.numerator.internal.definition;

import dev.numerator.Reset;
import dev.numerator.SequenceDefinition;
import dev.numerator.SequenceException;
import dev.numerator.SequenceType;
import dev.numerator.Serial;
import dev.numerator.internal.format.FormatCompiler;
import dev.numerator.internal.format.Inputs;
import dev.numerator.internal.format.SerialFormat;
import dev.numerator.internal.format.SerialParser;
import dev.numerator.internal.format.Settings;
import dev.numerator.internal.segment.RangeSettings;
import dev.numerator.internal.snowflake.Layout;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A definition with its defaults applied and its settings checked, and the rules on which calls it allows. */
public final class CompiledSequence {

    private static final long MAX_STEP = 1_000_000_000_000L;
    private static final List<String> SNOWFLAKE_SETTINGS =
            List.of("layout", "time-bits", "worker-bits", "sequence-bits", "epoch", "excluded-workers");

    /** The formats of a bare and of a padded number, which all names share. */
    private static final SerialFormat BARE = FormatCompiler.compile("{seq}");

    private static final Map<Integer, SerialFormat> PADDED = new ConcurrentHashMap<>();

    public final String name;
    public final boolean declared;
    public final SequenceType type;
    public final SerialFormat format;
    public final ZoneId zone;
    public final RangeSettings ranges;

    /** Whether its bare numbers never repeat. */
    public final boolean numeric;

    private final @Nullable Layout layout;
    private volatile @Nullable SerialParser parser;

    CompiledSequence(SequenceDefinition definition, ZoneId defaultZone, boolean declared) {
        this.name = definition.name();
        this.declared = declared;
        Settings given = new Settings(name, definition::setting);
        this.type = given.get("type", SequenceType.SEGMENT);
        this.zone = given.get("zone", defaultZone);
        boolean snowflake = type == SequenceType.SNOWFLAKE;
        String meaningless = "has no meaning for type: " + Settings.written(type);
        if (type != SequenceType.SEGMENT) {
            given.rejectIfSet(List.of("step", "max-step", "ordered"), meaningless, "Remove it");
        }
        given.rejectIfSet(snowflake ? List.of("reset", "start") : SNOWFLAKE_SETTINGS, meaningless, "Remove it");
        this.format = declared ? FormatCompiler.compile(snowflake ? definition.reset(Reset.NEVER) : definition) : BARE;
        this.numeric = format.spec.reset() == Reset.NEVER && format.variables.isEmpty();
        this.ranges = ranges(given, format);
        this.layout = snowflake ? LayoutSettings.compile(given) : null;
        if (layout != null && format.max < layout.maxId()) {
            int needed = format.digitsOf(layout.maxId());
            throw given.invalid("pattern", "is too narrow for the ids", "Use {seq:" + needed + "}");
        }
    }

    private static RangeSettings ranges(Settings given, SerialFormat format) {
        given.rejectOutside("start", 0, format.max, "is outside the sequence's range");
        given.rejectOutside("step", 1, MAX_STEP, "is not a size of a range");
        given.rejectOutside("max-step", 1, MAX_STEP, "is not a size of a range");
        Long step = (Long) given.values().apply("step");
        long maxStep = given.get("max-step", Long.MAX_VALUE);
        if (step != null && maxStep < step) {
            throw given.invalid("max-step", "is less than step, " + step, "Raise it, or lower step");
        }
        boolean ordered = given.get("ordered", true);
        // A scrambled or unordered sequence shows no order in which a jump could be noticed.
        boolean readable =
                given.values().apply("pattern") != null && given.values().apply("scramble-key") == null && ordered;
        return new RangeSettings(given.get("start", 1L), format.max, step, maxStep, ordered, readable);
    }

    /** The layout of a snowflake sequence. */
    public Layout layout() {
        return Objects.requireNonNull(layout);
    }

    /** One empty place per variable. */
    public @Nullable String[] noValues() {
        return new String[format.variables.size()];
    }

    public void checkNumber() {
        if (!numeric) {
            throw new SequenceException(
                    name,
                    "its bare numbers repeat, because the pattern "
                            + format.spec.pattern()
                            + (format.variables.isEmpty() ? " resets the counter" : " has a counter per variable")
                            + ". Ask for its serial with next(), or use another sequence for numbers.");
        }
    }

    /** The format of {@code next(name, length)}. */
    public SerialFormat padded(int length) {
        SerialFormat padded = PADDED.computeIfAbsent(
                Inputs.length(name, length), width -> FormatCompiler.compile("{seq:" + width + "}"));
        checkNumber();
        if (layout != null && padded.max < layout.maxId()) {
            int needed = padded.digitsOf(layout.maxId());
            throw new SequenceException(name, "its ids need a length of " + needed + ", but it is " + length + ".");
        }
        if (declared && format.spec.couldRepeat(padded.spec, true)) {
            throw new SequenceException(
                    name,
                    "a number padded to " + length + " digits could read the same as another one printed through the"
                            + " pattern " + format.spec.pattern() + ". Call next(name), or use another length.");
        }
        return padded;
    }

    /** Whether the sequence's own definition already stands for all that the padded format prints. */
    public boolean covers(SerialFormat padded) {
        return format.spec.equals(padded.spec) || format.spec.equals(BARE.spec);
    }

    public void checkDeclared() {
        if (!declared) {
            throw new SequenceException(
                    name,
                    "it is not declared, so it has no pattern. Declare it under numerator.sequences, or call"
                            + " nextLong(name) or next(name, length).");
        }
    }

    public void checkDated() {
        if (layout != null) {
            throw new SequenceException(
                    name, "on(date) has no meaning for type: snowflake, whose date is the id's own.");
        }
        if (format.dateUnit != ChronoUnit.DAYS) {
            throw new SequenceException(
                    name,
                    "on(date) needs a pattern that shows a date and no time of day, which " + format.spec.pattern()
                            + " is not.");
        }
    }

    public Serial parse(@Nullable String text) {
        checkDeclared();
        SerialParser known = parser;
        if (known == null) {
            known = new SerialParser(format);
            parser = known;
        }
        return known.parse(text, layout == null ? ranges.start() : 0);
    }
}
