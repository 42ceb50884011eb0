package dev.numerator.benchmarks;

import org.openjdk.jmh.infra.Blackhole;

/** What is timed. */
interface Call {

    void run(Names names, Blackhole sink);
}
