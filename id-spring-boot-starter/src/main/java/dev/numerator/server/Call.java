package dev.numerator.server;

import dev.numerator.SequenceType;
import dev.numerator.client.Form;
import dev.numerator.internal.definition.CompiledCatalog;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.filter.ServerHttpObservationFilter;

/** One request to the server: its caller, its body, and what its line in the access log will say. */
public final class Call {

    static final String ATTRIBUTE = Call.class.getName();

    private static final Log accessLog = LogFactory.getLog("dev.numerator.access");
    private static final int LONGEST_LOGGED = 200;
    private static final int MAX_BODY = 65_536;
    private static final byte[] NO_BODY = {};

    public final HttpServletRequest request;
    public final HttpServletResponse response;

    /** Decoded, and without the context path and Spring MVC's servlet path. */
    public final String path;

    private final long started = System.nanoTime();
    private Clients.@Nullable Client client;
    private @Nullable String sequence;
    private long count;
    private boolean loggedParts;
    private byte @Nullable [] body;
    private @Nullable Form form;

    Call(HttpServletRequest request, HttpServletResponse response, String path) {
        this.request = request;
        this.response = response;
        this.path = path;
    }

    /** Refuses any other method. The pattern names the route in the application's HTTP metrics. */
    public void route(String method, String pattern) {
        String used = request.getMethod();
        if (!used.equals(method) && !(used.equals("HEAD") && method.equals("GET"))) {
            response.setHeader(HttpHeaders.ALLOW, method);
            throw new Refusal(405, "Method '" + used + "' is not supported.");
        }
        ServerHttpObservationFilter.findObservationContext(request).ifPresent(found -> found.setPathPattern(pattern));
    }

    /** Notes the sequence, and refuses it if it is not on the client's list or is gapless. */
    public void authorize(String name, CompiledCatalog catalog) {
        sequence = name;
        if (client == null || !client.sequences().contains(name)) {
            throw new Refusal(403, "The sequence is not on this client's list.");
        }
        if (catalog.names().contains(name) && catalog.get(name).type == SequenceType.GAPLESS) {
            String detail = "A gapless sequence is numbered in the caller's own transaction, so not over HTTP.";
            throw new Refusal(409, "gapless", detail);
        }
    }

    public Call client(Clients.Client client) {
        this.client = client;
        return this;
    }

    /** Notes the sequence for the log, with no check. */
    public void sequence(@Nullable String name) {
        sequence = name;
    }

    public void count(long values) {
        count = values;
    }

    /** Refuses a body that is too long. One that comes with no length is read at once, so no filter can read more of it. */
    void limitBody() throws IOException {
        long length = request.getContentLengthLong();
        boolean mayBeChunked = length < 0
                && (request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null
                        || !request.getProtocol().startsWith("HTTP/1"));
        if (length > MAX_BODY || (mayBeChunked && body().length > MAX_BODY)) {
            throw new Refusal(413, "A body may have up to " + MAX_BODY + " bytes.");
        }
        if (length <= 0 && body == null) {
            body = NO_BODY;
        }
    }

    public byte[] body() throws IOException {
        if (body == null) {
            long length = request.getContentLengthLong();
            int most = length < 0 ? MAX_BODY + 1 : (int) length;
            byte[] sent = request.getInputStream().readNBytes(most);
            // A filter that asks for a parameter makes the container consume a form. Spring then rebuilds it.
            body = sent.length > 0
                    ? sent
                    : new ServletServerHttpRequest(request).getBody().readNBytes(MAX_BODY + 1);
        }
        return body;
    }

    boolean hasBodyOfType(String mediaType) {
        return StringUtils.startsWithIgnoreCase(request.getContentType(), mediaType);
    }

    /**
     * What the sender may have meant by a field of the query or form: the decoded value, then the value as it was sent.
     * This is not left to the container, because tinyid's client does not encode its values. A "+" may be a plus, and at
     * a stray "%" the container fails and quotes the token.
     */
    public List<String> parameter(String name) throws IOException {
        if (form == null) {
            String fields = hasBodyOfType(Form.MEDIA_TYPE) ? new String(body(), StandardCharsets.UTF_8) : "";
            form = Form.parse(Objects.toString(request.getQueryString(), "") + "&" + fields);
        }
        try {
            // The container knows the fields of a multipart form, and of a form that an earlier filter has read.
            return form.has(name)
                    ? Stream.of(form.text(name), form.raw(name)).distinct().toList()
                    : Stream.ofNullable(request.getParameter(name)).toList();
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            return form.has(name) ? List.of(form.raw(name)) : List.of();
        }
    }

    /** Logs one sequence of a call that has several. These lines replace the call's own. */
    public void logPart(String name, long values, int status) {
        loggedParts = true;
        log(name, values, status);
    }

    void log(int status) {
        if (!loggedParts) {
            log(sequence, count, status);
        }
    }

    /** The line shows no header and no query, because tokens travel there. */
    private void log(@Nullable String name, long values, int status) {
        if (accessLog.isInfoEnabled()) {
            accessLog.info("client=" + logged(client == null ? null : client.name()) + " sequence=" + logged(name)
                    + " count=" + values + " status=" + status + " micros=" + (System.nanoTime() - started) / 1000);
        }
    }

    private static String logged(@Nullable String text) {
        return text == null
                ? "-"
                : Reply.quote(text.length() > LONGEST_LOGGED ? text.substring(0, LONGEST_LOGGED) + "..." : text);
    }
}
