package dev.numerator.store;

/**
 * The identity of a row. A store must compare all three parts exactly: case and trailing spaces count.
 *
 * @param name the sequence's name
 * @param scope its variables, such as "tenant=acme", or ""
 * @param period its local calendar period, such as "2027-01", or ""
 */
public record CounterKey(String name, String scope, String period) {

    public static final int MAX_NAME = 128;
    public static final int MAX_SCOPE = 512;
    public static final int MAX_PERIOD = 32;

    /** The variables and period for a message, such as " (tenant=acme, 2027)", or "" if there are none. */
    public String qualifier() {
        String both = scope.isEmpty() || period.isEmpty() ? scope + period : scope + ", " + period;
        return both.isEmpty() ? "" : " (" + both + ")";
    }
}
