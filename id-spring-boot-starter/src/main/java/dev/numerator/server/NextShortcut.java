package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.filter.ServerHttpObservationFilter;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Sends a well-formed call straight to {@link NextController}. Matching its path pattern and resolving its arguments would
 * cost more than issuing the id. All other requests go the usual way, which words their errors.
 */
final class NextShortcut implements HandlerMapping, Ordered {

    private final ServerPaths paths;
    private final NextController controller;

    NextShortcut(ServerPaths paths, NextController controller) {
        this.paths = paths;
        this.controller = controller;
    }

    /** Before annotated controllers, and before the actuator's mappings, which each try their patterns. */
    @Override
    public int getOrder() {
        return -1_000;
    }

    @Override
    public @Nullable HandlerExecutionChain getHandler(HttpServletRequest request) {
        String name = request.getMethod().equals("POST") ? paths.sequenceOfNext(request) : null;
        if (name == null) {
            return null;
        }
        ServerHttpObservationFilter.findObservationContext(request)
                .ifPresent(observation -> observation.setPathPattern(NextController.PATH));
        HttpRequestHandler handler = (same, response) -> controller.next(name, same, response);
        return new HandlerExecutionChain(handler);
    }
}
