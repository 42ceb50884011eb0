package dev.numerator;

/**
 * The stored counter was found lower than a node had seen it, as after a restore, so it would repeat numbers. Every
 * node refuses it until {@link Sequence#advanceTo} raises it beyond {@link #getHighestReserved()}.
 */
public class SequenceSuspendedException extends SequenceException {

    private static final long serialVersionUID = 1L;

    private final long highestReserved;

    public SequenceSuspendedException(String sequenceName, long highestReserved, String problem) {
        super(sequenceName, problem);
        this.highestReserved = highestReserved;
    }

    /** The highest value that any node has reported as reserved. A node that has not reported may hold higher ones. */
    public long getHighestReserved() {
        return highestReserved;
    }
}
