package dev.numerator.server;

import java.util.List;

/**
 * As a bean, declares routes outside our API that check their own callers and write their own errors. They get a
 * {@link Call}, the access log and the limit on bodies, and pass by Spring Security.
 *
 * @param paths exact paths, or prefixes if they end in a slash
 * @param ownCallers whether they have callers even if no client is configured
 */
record OtherRoutes(List<String> paths, boolean ownCallers) {}
