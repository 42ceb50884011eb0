package dev.numerator.segment;

import dev.numerator.store.Range;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A call that waits for the store. The fetching thread hands it its values, so a burst of later callers cannot take them
 * first. An empty list tells it that the counter was retired.
 */
record Waiter(int count, long max, CompletableFuture<List<Range>> answer) {}
