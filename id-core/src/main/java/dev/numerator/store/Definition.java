package dev.numerator.store;

import java.util.List;

/** What a store keeps of a sequence's settings, so that no later change can make it print an old text again. */
public interface Definition {

    String name();

    /** One line, with no secret in it. */
    String text();

    /**
     * Compares this definition with the lines recorded under its name.
     *
     * @throws dev.numerator.SequenceConfigurationException if it could repeat what one of them issued
     */
    void checkAgainst(List<String> recorded);
}
