package dev.numerator;

import java.time.Instant;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one declared sequence: {@code SequenceDefinition.named("order").pattern("ORD-{seq:6}")}. Immutable:
 * each method returns a copy. Null stands for the default. {@link SequenceCatalog} checks the name and the settings.
 */
public final class SequenceDefinition {

    private final String name;
    private final Map<String, Object> settings;

    private SequenceDefinition(String name, Map<String, Object> settings) {
        this.name = name;
        this.settings = settings;
    }

    /** A sequence with default settings, which prints its bare number. */
    public static SequenceDefinition named(String name) {
        return new SequenceDefinition(name, Map.of());
    }

    public String name() {
        return name;
    }

    /** Where the numbers come from. Default: segment. */
    public SequenceDefinition type(@Nullable SequenceType type) {
        return with("type", type);
    }

    /** Text with {@code {seq:N}}, {@code {date:...}}, {@code {fy}}, {@code {check}} and variables. */
    public SequenceDefinition pattern(@Nullable String pattern) {
        return with("pattern", pattern);
    }

    /** The lowest value of each counter. Default: 1. */
    public SequenceDefinition start(@Nullable Long start) {
        return with("start", start);
    }

    /** The smallest range to reserve. Default: 100, or a 10,000th of a fixed width's capacity if that is less. */
    public SequenceDefinition step(@Nullable Long step) {
        return with("step", step);
    }

    /** The largest range to reserve ahead of demand. Default: no limit. */
    public SequenceDefinition maxStep(@Nullable Long maxStep) {
        return with("max-step", maxStep);
    }

    /** Whether values rise within the process. False lets threads draw without contention. Default: true. */
    public SequenceDefinition ordered(@Nullable Boolean ordered) {
        return with("ordered", ordered);
    }

    /** When the counter restarts. Default: with the finest period that the pattern shows. */
    public SequenceDefinition reset(@Nullable Reset reset) {
        return with("reset", reset);
    }

    /** The first day of the fiscal year. */
    public SequenceDefinition fiscalYearStart(@Nullable MonthDay fiscalYearStart) {
        return with("fiscal-year-start", fiscalYearStart);
    }

    /** The zone of the printed date. Default: the catalog's. */
    public SequenceDefinition zone(@Nullable ZoneId zone) {
        return with("zone", zone);
    }

    /** What happens when the number outgrows its width. Default: fail. */
    public SequenceDefinition overflow(@Nullable Overflow overflow) {
        return with("overflow", overflow);
    }

    /** The digits of {@code {seq}}. Default: decimal. */
    public SequenceDefinition alphabet(@Nullable Alphabet alphabet) {
        return with("alphabet", alphabet);
    }

    /** The scheme of {@code {check}}. Default: Luhn. */
    public SequenceDefinition check(@Nullable CheckDigit check) {
        return with("check", check);
    }

    /** A secret of 16 characters or more that turns the counter into a code which hides volume. */
    public SequenceDefinition scrambleKey(@Nullable String scrambleKey) {
        return with("scramble-key", scrambleKey);
    }

    /** A snowflake's bits and epoch. Default: 41, 10 and 12 bits from 2025. */
    public SequenceDefinition layout(@Nullable SnowflakeLayout layout) {
        return with("layout", layout);
    }

    /** A snowflake's bits of milliseconds, 35 to 45. Default: all that the other fields leave. */
    public SequenceDefinition timeBits(@Nullable Integer timeBits) {
        return with("time-bits", timeBits);
    }

    /** A snowflake's bits of worker, 0 to 16. Default: the layout's. */
    public SequenceDefinition workerBits(@Nullable Integer workerBits) {
        return with("worker-bits", workerBits);
    }

    /** A snowflake's bits of sequence, 4 to 22. Default: the layout's. */
    public SequenceDefinition sequenceBits(@Nullable Integer sequenceBits) {
        return with("sequence-bits", sequenceBits);
    }

    /** The instant of a snowflake's timestamp 0. Default: the layout's. */
    public SequenceDefinition epoch(@Nullable Instant epoch) {
        return with("epoch", epoch);
    }

    /** Worker numbers that a snowflake must not lease, because other generators use them. */
    public SequenceDefinition excludedWorkers(@Nullable Set<Integer> excludedWorkers) {
        return with("excluded-workers", excludedWorkers == null ? null : Set.copyOf(excludedWorkers));
    }

    /** The value that was given for a property such as "max-step"; null if none was. */
    public @Nullable Object setting(String property) {
        return settings.get(property);
    }

    private SequenceDefinition with(String property, @Nullable Object value) {
        if (value == null && !settings.containsKey(property)) {
            return this;
        }
        Map<String, Object> changed = new HashMap<>(settings);
        changed.compute(property, (key, old) -> value);
        return new SequenceDefinition(name, Map.copyOf(changed));
    }
}
