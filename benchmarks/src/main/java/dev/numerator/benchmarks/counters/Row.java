package dev.numerator.benchmarks.counters;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One measurement on one database. A case prints it as a line, and {@link Table} reads that. Its target may be empty. */
record Row(String label, String measured, String target, boolean met) {

    private static final String MARK = "ROW\t";

    @FormatMethod
    static String text(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }

    static void print(String label, String measured, String target, boolean met) {
        System.out.println(MARK + String.join("\t", label, measured, target, String.valueOf(met)));
    }

    static void print(String label, String measured) {
        print(label, measured, "", true);
    }

    static @Nullable Row parse(String line) {
        String[] fields = line.split("\t", -1);
        return line.startsWith(MARK) ? new Row(fields[1], fields[2], fields[3], Boolean.parseBoolean(fields[4])) : null;
    }
}
