package dev.numerator.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.numerator.SequenceException;
import dev.numerator.internal.spi.Definition;
import dev.numerator.internal.spi.Outcome;
import dev.numerator.store.CounterKey;
import dev.numerator.store.Row;
import dev.numerator.store.RowChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps every definition under which a name has issued, as one line in the name's {@code #definitions} row. A new line is
 * compared with all others before it is added, so no two recorded definitions can print the same text.
 */
final class DefinitionHistory {

    private final Rows rows;

    /** Each name's lines, as this node last saw them. */
    private final Cache<String, List<String>> known =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    DefinitionHistory(Rows rows) {
        this.rows = rows;
    }

    /** Takes a definition that was not accepted, and the reason. */
    interface Rejections {

        Rejections THROW = (definition, reason) -> {
            throw reason;
        };

        void add(Definition definition, SequenceException reason);
    }

    /** Compares each definition with the lines of its name, and returns those lines by name. */
    Map<String, List<String>> verify(Collection<? extends Definition> definitions, Rejections rejections) {
        Map<String, List<String>> history = new HashMap<>();
        List<CounterKey> keys =
                definitions.stream().map(each -> key(each.name())).distinct().toList();
        if (!keys.isEmpty()) {
            rows.store().read(keys).forEach(row -> history.put(row.key().scope(), lines(row)));
        }
        for (Definition definition : definitions) {
            List<String> lines = history.getOrDefault(definition.name(), List.of());
            if (accepts(definition, lines, rejections) && lines.contains(definition.text())) {
                known.put(definition.name(), lines);
            }
        }
        return history;
    }

    /** Records the definition, unless this node knows it to be recorded. */
    void record(Definition definition) {
        if (!isKnown(definition)) {
            add(definition, false);
        }
    }

    /**
     * Records many definitions in two calls, and waits for no lock. Returns those that are still not recorded, each as
     * {@code BUSY} or with its refusal.
     */
    IdentityHashMap<Definition, Outcome> tryRecord(List<Definition> definitions) {
        IdentityHashMap<Definition, Outcome> unrecorded = new IdentityHashMap<>();
        Map<String, Definition> byName = new LinkedHashMap<>();
        for (Definition definition : definitions) {
            if (!unrecorded.containsKey(definition) && !isKnown(definition)) {
                unrecorded.put(definition, Outcome.Plain.BUSY);
                byName.putIfAbsent(definition.name(), definition);
            }
        }
        if (byName.isEmpty()) {
            return unrecorded;
        }
        List<RowChange> changes = new ArrayList<>();
        for (Row row : rows.store().read(keys(byName.keySet()))) {
            Definition definition = Objects.requireNonNull(byName.get(row.key().scope()));
            if (!accepts(definition, lines(row), (same, e) -> unrecorded.put(same, new Outcome.Failed(e)))) {
                continue;
            }
            if (lines(row).contains(definition.text())) {
                known.put(definition.name(), lines(row));
            } else {
                changes.add(new RowChange(row, with(row, List.of(definition.text()))));
            }
        }
        List<Boolean> made = changes.isEmpty() ? List.of() : rows.store().tryUpdate(List.of(), none -> changes);
        for (int i = 0; i < made.size(); i++) {
            if (made.get(i)) {
                known.put(
                        changes.get(i).after().key().scope(),
                        lines(changes.get(i).after()));
            }
        }
        unrecorded.entrySet().removeIf(each -> each.getValue() == Outcome.Plain.BUSY && isKnown(each.getKey()));
        return unrecorded;
    }

    private boolean isKnown(Definition definition) {
        return knownLines(definition.name()).contains(definition.text());
    }

    /**
     * Compares the definition with the stored lines, and adds it if it is new.
     *
     * @param alwaysWrite makes a node that is adding another definition right now check it again
     */
    void add(Definition definition, boolean alwaysWrite) {
        RowChange change = rows.update(key(definition.name()), row -> {
            check(definition, lines(row));
            Row added = with(row, List.of(definition.text()));
            return alwaysWrite ? row.withDetails(String.valueOf(added.details())) : added;
        });
        known.put(definition.name(), lines(change.after()));
    }

    /** Writes the names' known lines again. A restore that set their counters back may have removed them too. */
    void restore(Set<String> names) {
        if (!names.isEmpty()) {
            rows.update(keys(names), row -> with(row, knownLines(row.key().scope())));
        }
    }

    private boolean accepts(Definition definition, List<String> lines, Rejections rejections) {
        try {
            check(definition, lines);
            return true;
        } catch (SequenceException e) {
            rejections.add(definition, e);
            return false;
        }
    }

    private void check(Definition definition, List<String> lines) {
        definition.checkAgainst(lines);
        if (!lines.contains(definition.text())) {
            GaplessOwners.checkTypeChange(rows, definition, lines);
        }
    }

    private List<String> knownLines(String name) {
        return Objects.requireNonNullElse(known.getIfPresent(name), List.of());
    }

    private static Row with(Row row, List<String> more) {
        List<String> lines = lines(row);
        return lines.containsAll(more)
                ? row
                : row.withDetails(String.join(
                        "\n",
                        Stream.concat(lines.stream(), more.stream()).distinct().toList()));
    }

    private static List<String> lines(Row row) {
        String details = row.details();
        return details == null ? List.of() : details.lines().toList();
    }

    private static List<CounterKey> keys(Set<String> names) {
        return names.stream().map(DefinitionHistory::key).toList();
    }

    private static CounterKey key(String name) {
        return RowKind.DEFINITIONS.key(name, "definitions");
    }
}
