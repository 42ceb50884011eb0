package dev.numerator.sample;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP answer. */
public record Reply(int status, String body, java.net.http.HttpHeaders headers) {

    public JsonNode json() {
        return JsonMapper.shared().readTree(body);
    }

    public String text(String field) {
        return json().required(field).asString();
    }

    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    public Reply expect(int expected) {
        assertThat(status).as(body).isEqualTo(expected);
        return this;
    }
}
