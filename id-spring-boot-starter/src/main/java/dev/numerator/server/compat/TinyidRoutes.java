package dev.numerator.server.compat;

import dev.numerator.Sequence;
import dev.numerator.SequenceType;
import dev.numerator.internal.definition.CompiledCatalog;
import dev.numerator.internal.definition.CompiledSequence;
import dev.numerator.internal.engine.AbstractSequence;
import dev.numerator.internal.engine.SequenceEngine;
import dev.numerator.internal.segment.LentCounter;
import dev.numerator.internal.segment.RangeSettings;
import dev.numerator.internal.spi.Range;
import dev.numerator.jdbc.legacy.LegacyTables;
import dev.numerator.jdbc.legacy.NoSuchLegacyRowException;
import dev.numerator.server.Call;
import dev.numerator.server.Clients;
import dev.numerator.server.Refusal;
import dev.numerator.server.Reply;
import dev.numerator.server.Routes;
import dev.numerator.store.CounterKey;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.NumberUtils;
import org.springframework.util.StringUtils;

/** tinyid's four routes. Their status is 200 even for a failure, which the Simple ones report with an empty body. */
record TinyidRoutes(
        SequenceEngine engine,
        CompiledCatalog catalog,
        Clients clients,
        @Nullable TinyidTokens tokens,
        @Nullable LegacyTables legacy,
        int segmentSize)
        implements Routes.Compatible {

    private static final String ROOT = "/tinyid/id/";
    private static final Set<String> ROUTES = Set.of("nextId", "nextIdSimple", "nextSegmentId", "nextSegmentIdSimple");
    private static final int MAX_BATCH = 100_000;
    private static final int BAD_TOKEN = 5;
    private static final int FAILED = 6;

    /** The cursor of tinyid's client runs past the end of its segment, and must not wrap. */
    private static final long HIGHEST = Long.MAX_VALUE - (1L << 48);

    /** How the access log names a caller whose token is in the table. */
    private static final Clients.Client FROM_TABLE = new Clients.Client("tiny_id_token", Set.of());

    @Override
    public boolean serves(String path) {
        return path.startsWith(ROOT);
    }

    @Override
    public boolean hasOwnCallers() {
        return tokens != null;
    }

    @Override
    public Reply answer(Call call) throws IOException {
        String route = StringUtils.trimTrailingCharacter(call.path.substring(ROOT.length()), '/');
        if (!ROUTES.contains(route)) {
            return Reply.NOT_FOUND;
        }
        boolean simple = route.endsWith("Simple");
        boolean ids = route.startsWith("nextId");
        List<String> size = ids ? call.parameter("batchSize") : List.of();
        int count;
        try {
            count = size.isEmpty() || size.get(0).isEmpty() ? 1 : NumberUtils.parseNumber(size.get(0), Integer.class);
        } catch (NumberFormatException e) {
            return Reply.text(400, "batchSize is not an integer.");
        }
        String name = grantedName(call);
        if (name == null) {
            return reply(simple, null, BAD_TOKEN, "token is error");
        }
        try {
            checkNumbers(name);
            String data = ids ? ids(name, Math.min(count, MAX_BATCH), simple, call) : segment(name, simple, call);
            return reply(simple, data, 200, "");
        } catch (RuntimeException e) {
            return reply(simple, null, FAILED, (ids ? "error query segmentId: " : "") + describe(name, e));
        }
    }

    /** The name that was asked for, if the token grants it. */
    private @Nullable String grantedName(Call call) throws IOException {
        List<String> names = call.parameter("bizType");
        call.sequence(names.isEmpty() ? null : names.get(0));
        for (String token : call.parameter("token")) {
            Clients.Client client = clients.find(token);
            if (client != null) {
                call.client(client);
            }
            for (String name : names) {
                if (client != null && client.sequences().contains(name)) {
                    call.sequence(name);
                    return name;
                }
                if (tokens != null && !token.isEmpty() && !name.isEmpty() && tokens.grants(token, name)) {
                    call.client(FROM_TABLE).sequence(name);
                    return name;
                }
            }
        }
        return null;
    }

    private void checkNumbers(String name) {
        CompiledSequence declared = catalog.names().contains(name) ? catalog.get(name) : null;
        if (declared != null && declared.type == SequenceType.GAPLESS) {
            throw new Refusal(409, "a gapless sequence is not served over HTTP");
        } else if (declared != null && !declared.numeric) {
            throw new Refusal(409, "the sequence resets or has variables, so its bare numbers repeat");
        }
    }

    private String ids(String name, int count, boolean simple, Call call) {
        if (count < 1) {
            return simple ? "" : "[]";
        }
        Sequence sequence = engine.sequence(name);
        long limit = AbstractSequence.batchLimit(sequence, count);
        if (count > limit) {
            throw new Refusal(409, "one call may take 1% of what the counter has left, which is " + limit + " at most");
        }
        String list = Arrays.stream(sequence.nextLongs(count))
                .mapToObj(Long::toString)
                .collect(Collectors.joining(","));
        call.count(count);
        return simple ? list : "[" + list + "]";
    }

    private String segment(String name, boolean simple, Call call) {
        if (catalog.get(name).type == SequenceType.SNOWFLAKE) {
            throw new Refusal(409, "a snowflake sequence has no segments");
        }
        RangeSettings settings = catalog.get(name).ranges;
        int size = (int) Math.min(segmentSize, settings.maxStep());
        LentCounter.Bounds bounds = new LentCounter.Bounds(settings.start(), Math.min(settings.max(), HIGHEST), true);
        LentCounter counter = engine.lend(new CounterKey(name, "", ""), null, bounds);
        Range range = legacy == null
                ? counter.reserveWithRetries(size)
                : counter.reserveWithRetries(() -> legacy.step(name).orElse(size));
        call.count(range.count());
        // The client issues the values in (current, max] that leave the remainder when divided by delta.
        long current = range.first() - 1;
        long loading = current + range.count() * range.stride() / 5;
        String template = simple
                ? "%s,%s,%s,%s,%s"
                : "{\"maxId\":%3$s,\"loadingId\":%2$s,\"currentId\":%1$s,\"delta\":%4$s,\"remainder\":%5$s}";
        return template.formatted(current, loading, range.last(), range.stride(), range.last() % range.stride());
    }

    private static String describe(String name, RuntimeException failure) {
        if (failure instanceof NoSuchLegacyRowException) {
            return "can not find biztype:" + name;
        }
        return switch (Refusal.of(failure).code) {
            case "unavailable" -> "no id could be had in time";
            case "suspended" -> "the counter could repeat values, and is suspended until it is advanced";
            case "exhausted" -> String.valueOf(failure.getMessage());
            default ->
                failure instanceof Refusal
                        ? String.valueOf(failure.getMessage())
                        : "the sequence was refused; the server's log has the cause";
        };
    }

    private static Reply reply(boolean simple, @Nullable String data, int code, String message) {
        return simple
                ? Reply.text(200, data == null ? "" : data)
                : Reply.json(
                        200, "{\"data\":" + data + ",\"code\":" + code + ",\"message\":" + Reply.quote(message) + "}");
    }
}
