package dev.numerator.autoconfigure;

import dev.numerator.SequenceConfigurationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports a refused setting without a stack trace. The exception holds no value for a secret. It goes before Spring
 * Boot's analyzer of binding failures, which knows no remedy.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class NumeratorFailureAnalyzer extends AbstractFailureAnalyzer<SequenceConfigurationException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, SequenceConfigurationException cause) {
        String value = cause.getValue();
        String description = "Numerator cannot start.\n\n    Property: " + oneLine(cause.getProperty())
                + (value == null ? "" : "\n    Value: \"" + oneLine(value) + "\"")
                + "\n    Reason: " + oneLine(cause.getProblem());
        return new FailureAnalysis(description, oneLine(cause.getRemedy()) + ".", cause);
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }
}
