package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;

/** Tells which requests are the server's, by the path as the container has decoded and normalized it. */
final class ServerPaths {

    static final String API = "/numerator/v1/";

    private final String api;
    private final List<String> others;

    /** Takes the path under which Spring MVC is mapped, which is usually "/". */
    ServerPaths(String servletPath, List<OtherRoutes> routes) {
        String root = servletPath.replaceFirst("/\\*?$", "");
        this.api = root + API;
        this.others = routes.stream()
                .flatMap(each -> each.paths().stream())
                .map(root::concat)
                .toList();
    }

    boolean isApi(HttpServletRequest request) {
        return path(request).startsWith(api);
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
