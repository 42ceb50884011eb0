package dev.numerator.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A line of the results page, which was measured now or read from an earlier run's page. */
record Row(int java, String text) {

    /** The page's order. Two measurements of the same thing are equal in it. */
    static final Comparator<Row> ORDER = Comparator.comparingInt(Row::java)
            .thenComparing(Row::door)
            .thenComparing(Row::kind)
            .thenComparingInt(Row::threads);

    Kind kind() {
        return Kind.valueOf(constant(cell(0)));
    }

    Door door() {
        return Door.valueOf(constant(cell(1)));
    }

    int threads() {
        return Integer.parseInt(cell(2));
    }

    double rate() {
        return Report.parseRate(cell(3));
    }

    String peerName() {
        return cell(4);
    }

    double peerRate() {
        return Report.parseRate(cell(5));
    }

    boolean isMet() {
        return cell(10).equals("met");
    }

    private String cell(int index) {
        return List.of(text.split("\\|", -1)).get(index + 1).strip();
    }

    private static String constant(String label) {
        return label.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
