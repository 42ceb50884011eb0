package dev.numerator.autoconfigure;

import java.util.ArrayList;
import java.util.List;

/** The settings under {@code numerator.server.leaf}. */
public class LeafProperties {

    /** Names that anyone may draw through Leaf's routes, which take no token. At most one may be a snowflake. */
    private List<String> sequences = new ArrayList<>();

    public List<String> getSequences() {
        return sequences;
    }

    public void setSequences(List<String> sequences) {
        this.sequences = sequences;
    }
}
