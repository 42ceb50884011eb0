package dev.numerator.server;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Writes a body with the application's JSON converter. It skips content negotiation and response advice, so an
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

    void write(Object body, MediaType type, HttpServletResponse response) throws IOException {
        converter.get().write(body, type, new ServletServerHttpResponse(response));
    }
}
