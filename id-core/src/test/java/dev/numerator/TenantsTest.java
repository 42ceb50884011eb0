package dev.numerator;

import dev.numerator.store.CounterKey;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** A node with many tenants of one sequence. */
abstract class TenantsTest extends NodeTest {

    static final SequenceDefinition ORDER = pattern("order", "{tenant}-{seq:9}");

    static Sequence tenant(Numerator node, int tenant) {
        return node.sequence("order").with("tenant", "t" + tenant);
    }

    static CounterKey key(int tenant) {
        return new CounterKey("order", "tenant=t" + tenant, "");
    }

    static long value(String serial) {
        return Long.parseLong(serial.substring(serial.lastIndexOf('-') + 1));
    }

    static SequenceStatus status(Numerator node) {
        return node.monitor().status("order").orElseThrow();
    }

    /** Each tenant takes a number, one after another. */
    static void eachCalls(Numerator node, int tenants) {
        for (int i = 0; i < tenants; i++) {
            tenant(node, i).next();
        }
        until(node.engine::isQuiet);
    }

    /** Each of these tenants calls on a thread of its own. Returns once they all wait for the store. */
    List<Future<String>> waiting(Numerator node, int from, int to) {
        long before = status(node).waits();
        List<Future<String>> calls = IntStream.range(from, to)
                .mapToObj(i -> callers.submit(() -> tenant(node, i).next()))
                .toList();
        until(() -> status(node).waits() - before >= to - from);
        return calls;
    }
}
