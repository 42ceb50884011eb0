package dev.numerator.client;

import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.SequenceLockException;
import java.net.http.HttpHeaders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a server has sent. A body that cannot be right gives an {@link IllegalArgumentException}. */
record ServerReply(String server, int status, HttpHeaders headers, String body) {

    /** The reply to a single call. Throws the call's failure. */
    Form form(@Nullable String name) {
        checkStatus(name);
        return complete(body);
    }

    /** The reply to a batch: one form for each of its calls. */
    List<Form> lines(int count) {
        checkStatus(null);
        List<String> lines = body.lines().toList();
        if (lines.size() != count + 1) {
            throw new IllegalArgumentException("it has " + lines.size() + " lines, not " + (count + 1));
        }
        complete(lines.get(count));
        return lines.subList(0, count).stream().map(Form::parse).toList();
    }

    /** Throws the failure that a line of a batch reports, if any. */
    void checkLine(String name, Form line) {
        int lineStatus = (int) line.number("status", 200, 599);
        if (lineStatus != 200) {
            throw failure(name, lineStatus, line.has("kind") ? line : null, line.has("locked"));
        }
    }

    private void checkStatus(@Nullable String name) {
        if (status != 200) {
            Form refusal =
                    headers.firstValue(Protocol.REFUSAL_HEADER).map(Form::parse).orElse(null);
            throw failure(
                    name,
                    status,
                    refusal,
                    headers.firstValue(Protocol.LOCKED_HEADER).isPresent());
        }
    }

    /** The field {@code ok} comes last, so a reply that was cut short lacks it. */
    private static Form complete(String text) {
        Form form = Form.parse(text);
        if (!form.text("ok").equals("true")) {
            throw new IllegalArgumentException("it is incomplete");
        }
        return form;
    }

    private SequenceException failure(@Nullable String name, int code, @Nullable Form refusal, boolean locked) {
        if (refusal != null) {
            return Protocol.refusal(name, refusal);
        } else if (locked) {
            return new SequenceLockException(name, "the id server " + server + " found its row locked.", null);
        } else if (code == 403 && name != null) {
            String remedy = "Add the name to this client's sequences under numerator.server.clients";
            return new SequenceConfigurationException(
                    name, Servers.TOKEN, null, "may not use this sequence at " + server, remedy);
        } else if (code == 401 || code == 403) {
            String remedy = "Use a token that the server has under numerator.server.clients";
            return new SequenceConfigurationException(
                    name, Servers.TOKEN, null, "is not accepted by " + server, remedy);
        }
        String hint = code < 500 ? "; check " + Servers.URLS + " (redirects are not followed)" : "; see its log";
        return Servers.failure(server, name, "answered with status " + code + hint, null);
    }
}
