package dev.numerator.client;

import dev.numerator.Sequence;
import dev.numerator.SequenceConfigurationException;
import dev.numerator.SequenceException;
import dev.numerator.SequenceExhaustedException;
import dev.numerator.SequenceSuspendedException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a client and its server agree on: routes, limits, and how a refusal keeps its type. */
public final class Protocol {

    public static final String ROOT = "/numerator/v1/client";
    public static final String PING = "/ping";
    public static final String VERIFY = "/definitions/verify";
    public static final String RECORD = "/definitions/record";
    public static final String RESERVE = "/ranges/reserve";
    public static final String ADVANCE = "/ranges/advance";
    public static final String LEASE = "/workers/lease";
    public static final String RENEW = "/workers/renew";
    public static final String RELEASE = "/workers/release";
    public static final String VERIFY_BATCH = "/batch" + VERIFY;
    public static final String RESERVE_BATCH = "/batch" + RESERVE;
    public static final Set<String> ROUTES =
            Set.of(PING, VERIFY, RECORD, RESERVE, ADVANCE, LEASE, RENEW, RELEASE, VERIFY_BATCH, RESERVE_BATCH);

    /** A batch and its reply: one {@link Form} on each line. A container never parses this type, as it may a form. */
    public static final String BATCH_TYPE = "application/vnd.numerator.forms";

    /** The milliseconds after which a server should answer with what it has, because the client will soon give up. */
    public static final String WAIT_HEADER = "Numerator-Wait";

    /** Repeats a refusal's problem details as a {@link Form}, so that a client needs no JSON parser. */
    public static final String REFUSAL_HEADER = "Numerator-Refusal";

    /** Marks a 503 whose cause is a locked row. It is a header of its own, because clients never retry a refusal. */
    public static final String LOCKED_HEADER = "Numerator-Locked";

    public static final int MAX_TOKEN = 512;
    public static final int MAX_BATCH_LINES = 1_000;
    public static final long MAX_NEEDED = Sequence.MAX_BATCH;
    public static final long MAX_RANGE = 1_000_000_000_000L;

    /** Keeps the header within the 4 KB that proxies allow. */
    private static final int LONGEST_FIELD = 800;

    private Protocol() {}

    /** Returns a configured token, if it can be sent in a header. No error shows it. */
    public static String checkToken(String property, @Nullable String token, String remedyIfUnset) {
        if (token == null || token.isEmpty()) {
            throw new SequenceConfigurationException(null, property, null, "is not set", remedyIfUnset);
        } else if (token.contains("${")) {
            String problem = "holds a placeholder that was not resolved";
            throw new SequenceConfigurationException(null, property, null, problem, "Set the variable that it names");
        } else if (!token.matches("[!-~]{1," + MAX_TOKEN + "}")) {
            String remedy = "Give the token alone, without \"Bearer\": up to " + MAX_TOKEN
                    + " printable ASCII characters, with no space or line break";
            throw new SequenceConfigurationException(null, property, null, "cannot be sent in a header", remedy);
        }
        return token;
    }

    /** The value of {@link #REFUSAL_HEADER}. */
    public static String describe(SequenceException refusal) {
        Form form = new Form().with("kind", "refused").with("problem", cut(problem(refusal)));
        if (refusal instanceof SequenceConfigurationException setting) {
            form.with("kind", "configuration").with("property", cut(setting.getProperty()));
            form.with("problem", cut(setting.getProblem())).with("remedy", cut(setting.getRemedy()));
            Optional.ofNullable(setting.getValue()).ifPresent(value -> form.with("value", cut(value)));
        } else if (refusal instanceof SequenceSuspendedException suspended) {
            form.with("kind", "suspended").with("through", suspended.getHighestReserved());
        } else if (refusal instanceof SequenceExhaustedException) {
            form.with("kind", "exhausted");
        }
        return form.encode();
    }

    /** The message without the sequence's name in front, which the other side's exception puts there again. */
    public static String problem(SequenceException failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), "");
        String prefix = "Sequence '" + failure.getSequenceName() + "': ";
        return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
    }

    /** The inverse of {@link #describe}. */
    static SequenceException refusal(@Nullable String name, Form form) {
        String problem = form.text("problem");
        String value = form.has("value") ? form.text("value") : null;
        return switch (form.text("kind")) {
            case "configuration" ->
                new SequenceConfigurationException(name, form.text("property"), value, problem, form.text("remedy"));
            case "suspended" ->
                new SequenceSuspendedException(
                        Objects.requireNonNullElse(name, ""), form.number("through", -1, Long.MAX_VALUE), problem);
            case "exhausted" -> new SequenceExhaustedException(name, problem);
            default -> new SequenceException(name, problem);
        };
    }

    private static String cut(String text) {
        int end = Math.min(text.length(), LONGEST_FIELD);
        while (URLEncoder.encode(text.substring(0, end), StandardCharsets.UTF_8).length() > LONGEST_FIELD) {
            end -= end / 10;
        }
        return end == text.length() ? text : text.substring(0, end) + "...";
    }
}
