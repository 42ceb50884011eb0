package dev.numerator.benchmarks.counters;

import dev.numerator.benchmarks.Dbms;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of all cases, with a column for each database. */
final class Table {

    private final List<Dbms> databases;
    private final Map<String, Map<Dbms, Row>> byLabel = new LinkedHashMap<>();

    Table(List<Dbms> databases) {
        this.databases = databases;
    }

    /** Takes a line of a case's output, if it is a row. */
    void read(Dbms dbms, String line) {
        Row row = Row.parse(line);
        if (row != null) {
            add(dbms, row);
        }
    }

    void add(Dbms dbms, Row row) {
        byLabel.computeIfAbsent(row.label(), label -> new EnumMap<>(Dbms.class)).put(dbms, row);
    }

    String markdown() {
        StringBuilder text = new StringBuilder("| Case | ");
        databases.forEach(dbms -> text.append(dbms.title).append(" | "));
        text.append("Target | Met |\n|")
                .append("---|".repeat(databases.size() + 3))
                .append('\n');
        byLabel.forEach((label, rows) -> {
            text.append("| ").append(label).append(" | ");
            for (Dbms dbms : databases) {
                Row row = rows.get(dbms);
                text.append(row == null ? "" : row.measured()).append(" | ");
            }
            String target = rows.values().iterator().next().target();
            text.append(target)
                    .append(" | ")
                    .append(target.isEmpty() ? "" : verdict(rows))
                    .append(" |\n");
        });
        return text.toString();
    }

    private String verdict(Map<Dbms, Row> rows) {
        List<String> met = rows.entrySet().stream()
                .filter(entry -> entry.getValue().met())
                .map(entry -> entry.getKey().title)
                .toList();
        if (met.isEmpty()) {
            return "**no**";
        }
        return met.size() == databases.size() ? "yes" : "**only " + String.join(", ", met) + "**";
    }
}
