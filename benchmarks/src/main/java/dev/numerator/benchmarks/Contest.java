package dev.numerator.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * The sides of one comparison, which all make the same values.
 *
 * @param limit the work that no generator can avoid, if that can be run
 * @param values how many values a call makes
 * @param slow whether every call needs the database, and so needs longer to be compiled and measured
 */
record Contest(
        Call ours, String peerName, Call peer, @Nullable Call limit, int values, boolean slow) {}
