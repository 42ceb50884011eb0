package dev.numerator.chaos;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The values that one process has issued. Each goes to the kernel at once, and so survives {@code kill -9}. */
final class Ledger {

    record Entry(String sequence, String value) {}

    private final FileOutputStream file;

    Ledger(String path) throws IOException {
        file = new FileOutputStream(path, true);
    }

    synchronized void add(String sequence, Object value) {
        try {
            file.write((sequence + " " + value + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves out a last line that is not complete. */
    static List<Entry> read(Path path) throws IOException {
        String text = Files.readString(path);
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> line.split(" ", 2))
                .map(words -> new Entry(words[0], words[1]))
                .toList();
    }

    static List<String> values(List<Entry> entries, String sequence) {
        return entries.stream()
                .filter(entry -> entry.sequence().equals(sequence))
                .map(Entry::value)
                .toList();
    }

    static <T> List<T> repeats(List<T> all) {
        Set<T> seen = new HashSet<>();
        return all.stream().filter(each -> !seen.add(each)).toList();
    }
}
