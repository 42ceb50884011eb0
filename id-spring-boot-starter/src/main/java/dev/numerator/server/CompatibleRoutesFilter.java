package dev.numerator.server;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.springframework.core.Ordered;

/**
 * Answers the routes of other id servers. They are no controllers, because Spring MVC and Spring Security log each
 * request's query at debug level, and tinyid's tokens travel there.
 */
final class CompatibleRoutesFilter extends HttpFilter implements Ordered {

    private static final long serialVersionUID = 1L;

    private final transient List<CompatibleRoutes> routes;

    CompatibleRoutesFilter(List<CompatibleRoutes> routes) {
        this.routes = routes;
    }

    /** After Spring Boot's filter that reads the form of a PUT, and before Spring Security. */
    @Override
    public int getOrder() {
        return -9000;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(Call.ATTRIBUTE) instanceof Call call && !call.api) {
            String path = Objects.requireNonNullElse(request.getPathInfo(), request.getServletPath());
            for (CompatibleRoutes each : routes) {
                if (each.declaration().paths().stream().anyMatch(path::startsWith)) {
                    each.answer(path, request).send(response);
                    return;
                }
            }
        }
        chain.doFilter(request, response);
    }
}
