package dev.numerator.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;

/** Each kind through its handle, on one thread and the first JDK, beside its peer: an SVG bar chart. */
final class Chart {

    private static final int WIDTH = 760;
    private static final int LEFT = 150;
    private static final int LONGEST_BAR = 430;
    private static final int TOP = 44;
    private static final int ROW = 40;

    private Chart() {}

    static String svg(NavigableSet<Row> rows) {
        int java = rows.first().java();
        List<Row> shown = rows.stream()
                .filter(r -> r.java() == java && r.door() == Door.HANDLE && r.threads() == 1)
                .toList();
        int height = TOP + ROW * shown.size();
        StringBuilder svg = new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="12" y="22" font-size="14" font-weight="bold">Values per second through a handle, on one thread and Java %d. Each pair has its own scale.</text>
                """, WIDTH, height, java));
        int y = TOP;
        for (Row row : shown) {
            double longer = Math.max(row.rate(), row.peerRate());
            svg.append(text(12, y + 19, row.kind().label()))
                    .append(bar(y, row.rate(), longer, "#1f6feb", "Numerator"))
                    .append(bar(y + 16, row.peerRate(), longer, "#afb8c1", row.peerName()));
            y += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(int y, double rate, double longer, String colour, String name) {
        int length = (int) Math.max(1, LONGEST_BAR * rate / longer);
        return String.format(
                        Locale.ROOT,
                        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"14\" fill=\"%s\"/>\n",
                        LEFT,
                        y,
                        length,
                        colour)
                + text(LEFT + length + 6, y + 11, Report.rate(rate) + " " + name);
    }

    private static String text(int x, int y, String text) {
        return String.format(Locale.ROOT, "<text x=\"%d\" y=\"%d\">%s</text>\n", x, y, text);
    }
}
