package dev.numerator.server;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/** A request whose body came with no length, and has been read to find it. */
final class BoundedBody extends HttpServletRequestWrapper {

    static final int MAX_BYTES = 65_536;

    private final ByteArrayInputStream body;

    private BoundedBody(HttpServletRequest request, byte[] body) {
        super(request);
        this.body = new ByteArrayInputStream(body);
    }

    /** The request to go on with, unless its body is too long. */
    static HttpServletRequest check(HttpServletRequest request, boolean api) throws IOException {
        long length = request.getContentLengthLong();
        checkLength(length);
        if (length >= 0
                || (request.getHeader(HttpHeaders.TRANSFER_ENCODING) == null
                        && request.getProtocol().startsWith("HTTP/1"))) {
            return request;
        }
        // The container reads a form itself, within its own limit.
        if (!api
                && StringUtils.startsWithIgnoreCase(
                        request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            return request;
        }
        byte[] body = request.getInputStream().readNBytes(MAX_BYTES + 1);
        checkLength(body.length);
        return new BoundedBody(request, body);
    }

    private static void checkLength(long length) {
        if (length > MAX_BYTES) {
            throw new Refusal(HttpStatusCode.valueOf(413), "A body may have up to " + MAX_BYTES + " bytes.");
        }
    }

    @Override
    public ServletInputStream getInputStream() {
        return new ServletInputStream() {
            @Override
            public int read() {
                return body.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return body.read(into, offset, length);
            }

            @Override
            public boolean isFinished() {
                return body.available() == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {
                throw new IllegalStateException("The request is not asynchronous.");
            }
        };
    }
}
