package dev.numerator.benchmarks;

import java.util.ArrayDeque;
import java.util.Deque;

/** What a contest has started, to be closed latest first. */
final class Resources implements AutoCloseable {

    /** Something to close. */
    interface Resource extends AutoCloseable {
        @Override
        void close();
    }

    private final Deque<Resource> open = new ArrayDeque<>();

    <T extends Resource> T add(T resource) {
        open.push(resource);
        return resource;
    }

    @Override
    public void close() {
        open.forEach(Resource::close);
    }
}
