package dev.numerator.segment;

import dev.numerator.store.CounterKey;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one counter on this node.
 *
 * @param position the value that this node has reached
 * @param width the largest value of the narrowest width in use
 * @param failure why the last fetch failed, until one succeeds
 */
public record CounterState(
        CounterKey key,
        long issued,
        long held,
        long position,
        long width,
        int waiting,
        @Nullable RuntimeException failure) {}
