package dev.numerator.server;

import java.util.Set;

/** A caller that has shown its token, and the exact names that it may draw from. */
record Client(String name, Set<String> sequences) {

    boolean allows(String sequence) {
        return sequences.contains(sequence);
    }
}
