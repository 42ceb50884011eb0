package dev.numerator.actuate;

import dev.numerator.SequenceMonitor;
import dev.numerator.SequenceStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The monitor of a generator that a test has replaced. */
final class EmptyMonitor implements SequenceMonitor {

    @Override
    public List<SequenceStatus> statuses() {
        return List.of();
    }

    @Override
    public Optional<SequenceStatus> status(String name) {
        return Optional.empty();
    }

    @Override
    public void watch(Consumer<String> listener) {}
}
