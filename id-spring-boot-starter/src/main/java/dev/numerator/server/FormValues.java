package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request's parameters, from its query or else its form. The query is not left to the container, because tinyid's
 * client does not encode its values: a "+" may be a plus, and at a stray "%" the container fails and quotes the token.
 */
final class FormValues {

    private FormValues() {}

    /** What the sender may have meant: the decoded value, then the value as it was sent. Empty if there is none. */
    static List<String> readings(HttpServletRequest request, String name) {
        String query = request.getQueryString();
        for (String pair : query == null ? new String[0] : query.split("&", -1)) {
            if (pair.startsWith(name + "=")) {
                String sent = pair.substring(name.length() + 1);
                return Stream.of(decoded(sent), sent).distinct().toList();
            }
        }
        String posted = posted(request, name);
        return posted == null ? List.of() : List.of(posted);
    }

    private static String decoded(String sent) {
        try {
            return URLDecoder.decode(sent, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return sent;
        }
    }

    private static @Nullable String posted(HttpServletRequest request, String name) {
        try {
            return request.getParameter(name);
        } catch (IllegalStateException malformed) {
            return null;
        }
    }
}
