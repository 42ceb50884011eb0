package dev.numerator.jdbc;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.QueryTimeoutException;

/** Reads a driver's failures. */
final class Failures {

    /** Drivers quote URLs, whole or in part, and a URL may hold a password. */
    private static final Pattern SECRET = Pattern.compile("(?i)jdbc:\\S+|(password|pwd)\\w*=\\S+");

    private static final String POSTGRESQL_TIME_OUT = "57014";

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

    /** Whether a wait for a row or a connection ended in vain, which says nothing against the connections we have. */
    static boolean isWait(RuntimeException failure) {
        return failure instanceof QueryTimeoutException
                || failure instanceof ConcurrencyFailureException
                || failure.getCause() instanceof PatientSource.NoConnectionException
                || (failure.getCause() instanceof SQLException e && POSTGRESQL_TIME_OUT.equals(e.getSQLState()));
    }

    private static String firstLine(Throwable failure) {
        String message = failure.getMessage();
        String line = message == null
                ? failure.toString()
                : message.strip().lines().findFirst().orElse("");
        return line.replaceFirst("(; SQL statement:|\\.)$", "");
    }
}
