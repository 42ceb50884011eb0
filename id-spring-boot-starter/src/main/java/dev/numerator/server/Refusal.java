package dev.numerator.server;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.http.HttpStatusCode;

/** An answer of no, sent as a problem detail. Its message is shown to the caller. */
final class Refusal extends RuntimeException {

    private static final long serialVersionUID = 1L;

    final int status;
    final transient Map<String, Object> members = new LinkedHashMap<>();

    Refusal(HttpStatusCode status, String detail) {
        super(detail, null, false, false);
        this.status = status.value();
    }

    /** Adds a member to the problem. */
    Refusal with(String member, Object value) {
        members.put(member, value);
        return this;
    }
}
