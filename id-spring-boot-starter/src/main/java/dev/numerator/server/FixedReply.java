package dev.numerator.server;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** A reply in another server's format. No message converter sees it, so no setting of the application changes a byte. */
record FixedReply(int status, String contentType, String body) {

    static final FixedReply NOT_FOUND = plain(404, "There is no such route.");

    static FixedReply plain(int status, String body) {
        return new FixedReply(status, "text/plain;charset=UTF-8", body);
    }

    static FixedReply text(String body) {
        return plain(200, body);
    }

    static FixedReply json(int status, String body) {
        return new FixedReply(status, "application/json;charset=UTF-8", body);
    }

    /** The text as a JSON string. */
    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return json.append('"').toString();
    }

    void send(HttpServletResponse response) throws IOException {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        response.setStatus(status);
        response.setContentType(contentType);
        // These routes answer GET, and a cache that replayed a reply would repeat its ids.
        response.setHeader("Cache-Control", "no-store");
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }
}
