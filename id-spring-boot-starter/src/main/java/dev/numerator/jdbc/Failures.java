package dev.numerator.jdbc;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.springframework.core.NestedExceptionUtils;

/** A driver's failure as part of a start-up message. */
final class Failures {

    /** Drivers quote URLs, whole or in part, and a URL may hold a password. */
    private static final Pattern SECRET = Pattern.compile("(?i)jdbc:\\S+|(password|pwd)\\w*=\\S+");

    private Failures() {}

    static String describe(Throwable failure) {
        Throwable shown = failure;
        while (!(shown instanceof SQLException) && shown.getCause() != null) {
            shown = shown.getCause();
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(shown);
        String text = firstLine(shown)
                + (root instanceof SQLException || shown.getCause() == null ? "" : " (" + firstLine(root) + ")");
        return SECRET.matcher(text).replaceAll("<hidden>");
    }

    private static String firstLine(Throwable failure) {
        String message = failure.getMessage();
        String line = message == null
                ? failure.toString()
                : message.strip().lines().findFirst().orElse("");
        return line.replaceFirst("(; SQL statement:|\\.)$", "");
    }
}
