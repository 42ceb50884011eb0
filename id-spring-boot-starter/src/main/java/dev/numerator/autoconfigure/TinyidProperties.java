package dev.numerator.autoconfigure;

/** The settings under {@code numerator.server.tinyid}. */
public class TinyidProperties {

    /** Whether the server also answers tinyid's four routes under /tinyid/id. */
    private boolean enabled;

    /** Number of ids in a segment for a tinyid client, from 1 to 1000000. A legacy row's own step comes first. */
    private int segmentSize = 100_000;

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public int getSegmentSize() {
        return segmentSize;
    }

    public void setSegmentSize(int segmentSize) {
        this.segmentSize = segmentSize;
    }
}
