package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;

/** The routes of another id server. */
interface CompatibleRoutes {

    /** Where they are, and whether they have callers of their own. */
    OtherRoutes declaration();

    /** Answers a request to one of the declared paths. */
    FixedReply answer(String path, HttpServletRequest request);
}
