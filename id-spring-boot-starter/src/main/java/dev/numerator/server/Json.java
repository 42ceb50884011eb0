package dev.numerator.server;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Reads and writes bodies with the application's JSON converter. It skips content negotiation and response advice, so an
 * application that wraps its own answers or prefers XML does not change ours.
 */
final class Json {

    private final Supplier<HttpMessageConverter<Object>> converter;

    Json(ObjectProvider<RequestMappingHandlerAdapter> adapters) {
        this.converter = SingletonSupplier.of(() -> find(adapters));
    }

    @SuppressWarnings("unchecked") // It has said that it writes maps.
    private static HttpMessageConverter<Object> find(ObjectProvider<RequestMappingHandlerAdapter> adapters) {
        return (HttpMessageConverter<Object>) adapters.orderedStream()
                .flatMap(adapter -> adapter.getMessageConverters().stream())
                .filter(each -> each.canWrite(Map.class, MediaType.APPLICATION_JSON))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The id server needs a JSON library, such as Jackson."));
    }

    /** The request's body, which must be a JSON object; empty if there is none. */
    Map<?, ?> read(HttpServletRequest request) throws IOException {
        PushbackInputStream body = new PushbackInputStream(request.getInputStream());
        int first = body.read();
        if (first < 0 && request.getContentLengthLong() <= 0) {
            return Map.of();
        }
        if (first < 0
                || !StringUtils.startsWithIgnoreCase(request.getContentType(), MediaType.APPLICATION_JSON_VALUE)) {
            throw new Refusal(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Send the body as application/json.");
        }
        body.unread(first);
        Object read = converter.get().read(Map.class, new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return body;
            }

            @Override
            public HttpHeaders getHeaders() {
                return new HttpHeaders();
            }
        });
        if (read instanceof Map<?, ?> members) {
            return members;
        }
        throw new Refusal(HttpStatus.BAD_REQUEST, "The body must be a JSON object.");
    }

    void write(Object body, MediaType type, HttpServletResponse response) throws IOException {
        // Converters flush, which would make even one id a chunked answer of two packets.
        Buffer buffer = new Buffer(new ByteArrayOutputStream(64), new HttpHeaders());
        converter.get().write(body, type, buffer);
        response.setContentType(type.toString());
        response.setContentLength(buffer.getBody().size());
        buffer.getBody().writeTo(response.getOutputStream());
    }

    private record Buffer(ByteArrayOutputStream getBody, HttpHeaders getHeaders) implements HttpOutputMessage {}
}
