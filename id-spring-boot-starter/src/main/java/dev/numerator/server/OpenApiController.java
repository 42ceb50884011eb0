package dev.numerator.server;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** Serves the description of our API to any client. */
@Controller
final class OpenApiController {

    @GetMapping(ServerPaths.API + "openapi.json")
    void describe(HttpServletResponse response) throws IOException {
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.getOutputStream()
                .write(new ClassPathResource("openapi.json", OpenApiController.class).getContentAsByteArray());
    }
}
