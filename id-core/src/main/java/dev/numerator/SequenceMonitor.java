package dev.numerator;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What this node knows of its sequences, read from memory. It covers the declared names and the first 1,000 undeclared
 * ones that were used; later ones are added up under {@value #OTHERS}.
 */
public interface SequenceMonitor {

    /** The name under which undeclared sequences beyond the limit are reported. */
    String OTHERS = "(others)";

    /** All sequences, by name. */
    List<SequenceStatus> statuses();

    Optional<SequenceStatus> status(String name);

    /** Calls the listener with each name that has a status, now and as more appear. It may get a name twice. */
    void watch(Consumer<String> listener);
}
