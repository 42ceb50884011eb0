package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells which requests are the server's, by the path as the container has decoded and normalized it. */
final class ServerPaths {

    static final String API = "/numerator/v1/";

    private static final String NEXT = "/next";

    private final String api;
    private final String sequences;
    private final List<String> others;

    /** Takes the path under which Spring MVC is mapped, which is usually "/". */
    ServerPaths(String servletPath, List<OtherRoutes> routes) {
        String root = servletPath.replaceFirst("/\\*?$", "");
        this.api = root + API;
        this.sequences = api + "sequences/";
        this.others = routes.stream()
                .flatMap(each -> each.paths().stream())
                .map(root::concat)
                .toList();
    }

    boolean isApi(HttpServletRequest request) {
        return path(request).startsWith(api);
    }

    /** The name in a path of the form {@link NextController#PATH}; null for any other. */
    @Nullable
    String sequenceOfNext(HttpServletRequest request) {
        String path = path(request);
        int end = path.length() - NEXT.length();
        // A path parameter is not part of the path that the container gives, and must not be dropped from a name.
        boolean matches = path.startsWith(sequences)
                && path.endsWith(NEXT)
                && end > sequences.length()
                && path.indexOf('/', sequences.length()) == end
                && request.getRequestURI().indexOf(';') < 0;
        return matches ? path.substring(sequences.length(), end) : null;
    }

    boolean isOurs(HttpServletRequest request) {
        String path = path(request);
        for (String other : others) {
            if (other.endsWith("/") ? path.startsWith(other) : path.equals(other)) {
                return true;
            }
        }
        return path.startsWith(api);
    }

    private static String path(HttpServletRequest request) {
        String rest = request.getPathInfo();
        return rest == null ? request.getServletPath() : request.getServletPath() + rest;
    }
}
