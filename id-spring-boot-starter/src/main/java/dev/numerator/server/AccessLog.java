package dev.numerator.server;

import java.util.HexFormat;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One line per call. It never sees a header or a query string, which is where tokens travel. */
final class AccessLog {

    private static final Log log = LogFactory.getLog("dev.numerator.access");
    private static final int LONGEST_SHOWN = 200;

    private AccessLog() {}

    static void write(Call call, int status) {
        if (log.isInfoEnabled()) {
            StringBuilder line = new StringBuilder(96);
            quote(line.append("client="), call.client == null ? null : call.client.name());
            quote(line.append(" sequence="), call.sequence);
            line.append(" count=").append(call.count).append(" status=").append(status);
            line.append(" micros=").append((System.nanoTime() - call.started) / 1000);
            log.info(line.toString());
        }
    }

    private static void quote(StringBuilder line, @Nullable String text) {
        if (text == null) {
            line.append('-');
            return;
        }
        line.append('"');
        for (int i = 0; i < Math.min(text.length(), LONGEST_SHOWN); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                line.append('\\').append(c);
            } else if (isUnseen(c)) {
                line.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                line.append(c);
            }
        }
        line.append(text.length() > LONGEST_SHOWN ? "...\"" : "\"");
    }

    private static boolean isUnseen(char c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
