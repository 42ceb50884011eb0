package dev.numerator.actuate;

import dev.numerator.SequenceStatus;
import dev.numerator.SequenceStatus.State;
import dev.numerator.WorkerStatus;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Statuses as plain maps, which every JSON mapper prints alike, and with nothing secret in them. */
final class Descriptions {

    private static final long LARGEST_SAFE_IN_JAVASCRIPT = (1L << 53) - 1;

    /** A store's failure may quote its URL, whole or in part. */
    private static final Pattern SECRET = Pattern.compile("(?i)jdbc:\\S+|\\w+://\\S*@\\S+|(password|pwd)\\w*=\\S+");

    private Descriptions() {}

    static Map<String, Object> sequence(SequenceStatus status) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", status.name());
        fields.put("type", status.type().name().toLowerCase(Locale.ROOT));
        fields.put("state", status.state().name());
        String problem = problem(status);
        if (problem != null) {
            fields.put("problem", problem);
        }
        fields.put("counters", status.counters());
        fields.put("issued", number(status.issued()));
        fields.put("held", number(status.held()));
        fields.put("capacityUsed", status.capacityUsed());
        fields.put("fetches", status.fetches());
        fields.put("fetchMillis", status.fetchTime().toMillis());
        fields.put("failures", status.failures());
        fields.put("waits", status.waits());
        WorkerStatus worker = status.worker();
        if (worker != null) {
            fields.putAll(worker(worker));
        }
        return fields;
    }

    static Map<String, Object> worker(WorkerStatus status) {
        Map<String, Object> fields = new LinkedHashMap<>();
        status.worker().ifPresent(worker -> fields.put("worker", worker));
        fields.put("leaseLeftSeconds", status.leaseLeft().toSeconds());
        fields.put("layoutLeftDays", status.layoutLeft().toDays());
        return fields;
    }

    /** A refusal is in our own words and stays whole, because its SQL is there to be run. */
    static @Nullable String problem(SequenceStatus status) {
        String problem = status.problem();
        boolean quotesTheStore = status.state() == State.ON_RESERVE || status.state() == State.UNAVAILABLE;
        return problem != null && quotesTheStore ? withoutSecrets(problem) : problem;
    }

    static String withoutSecrets(String failure) {
        return SECRET.matcher(failure).replaceAll("<hidden>");
    }

    static Object number(long value) {
        return value > LARGEST_SAFE_IN_JAVASCRIPT ? Long.toString(value) : Long.valueOf(value);
    }
}
