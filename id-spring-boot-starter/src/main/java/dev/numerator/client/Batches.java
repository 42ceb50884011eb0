package dev.numerator.client;

import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends many calls of one route as the lines of one request. A line leaves out the fields that are as in the line before.
 *
 * <p>A server of release 0.1.0 takes no batches, and its application may answer an unknown route in any way. After one
 * such answer, no batch is sent until a single call has reached a later server.
 */
final class Batches {

    /** What a server accepts as a body. */
    private static final int MAX_BYTES = 65_536;

    /** One call. Its reader throws {@link IllegalArgumentException} for a reply that cannot be right. */
    record Part<T>(Form call, Function<Form, T> reader) {}

    /** What the reader returned, or else why the call failed. */
    record Answer<T>(@Nullable T value, @Nullable RuntimeException failure) {

        private boolean isOutage() {
            return failure != null
                    && !SequenceException.isRefusal(failure)
                    && !(failure instanceof SequenceLockException);
        }
    }

    private final Servers servers;
    private volatile boolean accepted = true;

    Batches(Servers servers) {
        this.servers = servers;
    }

    /** A server that takes batches has answered a single call. */
    void resume() {
        accepted = true;
    }

    /**
     * Sends the first parts, as many as fit into one request. Throws if no server could answer any of them.
     *
     * @return their answers; none if the parts must be sent as single calls
     */
    <T> List<Answer<T>> sendFirst(String route, List<Part<T>> parts) {
        if (!accepted) {
            return List.of();
        }
        StringBuilder body = new StringBuilder();
        int count = 0;
        for (; count < Math.min(parts.size(), Protocol.MAX_BATCH_LINES); count++) {
            Form before = count == 0 ? new Form() : parts.get(count - 1).call;
            // Percent-encoded, so each character is one byte.
            String line = parts.get(count).call.changesSince(before).encode() + "\n";
            if (count > 0 && body.length() + line.length() > MAX_BYTES) {
                break;
            }
            body.append(line);
        }
        List<Part<T>> sent = parts.subList(0, count);
        boolean atStartUp = route.equals(Protocol.VERIFY_BATCH);
        return servers.send(
                new Servers.Request(route, null, Protocol.BATCH_TYPE, body.toString(), count + 1, atStartUp),
                reply -> read(reply, sent));
    }

    private <T> List<Answer<T>> read(ServerReply reply, List<Part<T>> parts) {
        boolean isBatch = reply.headers().firstValue("Content-Type").orElse("").startsWith(Protocol.BATCH_TYPE);
        // A proxy's 502, 503 or 504 tells nothing of the server behind it.
        if (!isBatch && (reply.status() < 502 || reply.status() > 504)) {
            accepted = false;
            return List.of();
        }
        List<Form> lines = reply.lines(parts.size());
        List<Answer<T>> answers = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            answers.add(read(reply, parts.get(i), lines.get(i)));
        }
        if (answers.stream().allMatch(Answer::isOutage)) {
            // The next server may still reach the database.
            throw Objects.requireNonNull(answers.get(0).failure);
        }
        return answers;
    }

    private static <T> Answer<T> read(ServerReply reply, Part<T> part, Form line) {
        String name = part.call.text("name");
        try {
            reply.checkLine(name, line);
            return new Answer<>(part.reader.apply(line), null);
        } catch (SequenceException e) {
            return new Answer<>(null, e);
        } catch (IllegalArgumentException | ArithmeticException e) {
            return new Answer<>(null, Servers.dropped(reply.server(), name, e));
        }
    }
}
