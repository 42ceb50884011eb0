package dev.numerator.store;

import java.util.Set;

/**
 * What a node asks for when it needs a worker number.
 *
 * @param workers how many the layout has
 * @param excluded numbers not to use
 * @param now the node's time, in epoch milliseconds
 * @param millis how far the timestamps reach beyond that, and how long the worker stays taken
 */
public record LeaseRequest(int workers, Set<Integer> excluded, long now, long millis) {}
