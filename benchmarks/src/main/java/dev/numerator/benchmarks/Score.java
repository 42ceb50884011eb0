package dev.numerator.benchmarks;

/**
 * What one benchmark achieved, with all its threads together.
 *
 * @param rate million calls per second
 * @param deviation the standard deviation of the rate between iterations; NaN if there was only one
 * @param bytes bytes allocated per call, including background threads' share
 */
record Score(double rate, double deviation, double bytes) {}
