package dev.numerator;

import org.jspecify.annotations.Nullable;

/** A setting that cannot be used. It names the property, its value and the remedy. */
public class SequenceConfigurationException extends SequenceException {

    private static final long serialVersionUID = 1L;
    private static final int LONGEST_SHOWN = 300;

    private final String property;
    private final @Nullable String value;
    private final String problem;
    private final String remedy;

    /**
     * Refuses a property.
     *
     * @param property its full name, such as {@code numerator.timeout}
     * @param value its value, or null if it is unset or secret
     */
    public SequenceConfigurationException(
            @Nullable String sequenceName, String property, @Nullable Object value, String problem, String remedy) {
        super(
                sequenceName,
                property + (value == null ? "" : " = \"" + shown(value) + "\"") + ": " + problem + ". " + remedy + ".");
        this.property = property;
        this.value = value == null ? null : shown(value);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Refuses one setting of a sequence, such as "pattern". */
    public static SequenceConfigurationException of(
            @Nullable String name, String setting, @Nullable Object value, String problem, String remedy) {
        String prefix = name == null
                ? ""
                : "numerator.sequences" + (name.matches("[\\w-]+") ? "." + name : "[" + name + "]") + ".";
        return new SequenceConfigurationException(name, prefix + setting, value, problem, remedy);
    }

    private static String shown(Object value) {
        String text = value.toString();
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }

    public String getProperty() {
        return property;
    }

    public @Nullable String getValue() {
        return value;
    }

    public String getProblem() {
        return problem;
    }

    public String getRemedy() {
        return remedy;
    }
}
