package dev.numerator.autoconfigure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings under {@code numerator.client}. */
public class ClientProperties {

    /** Id servers to draw from, such as http://ids:9999, each with its context path if it has one. At most 16. */
    private List<String> urls = new ArrayList<>();

    /** This application's token, as the servers list it under numerator.server.clients. */
    @Secret
    private @Nullable String token;

    public List<String> getUrls() {
        return urls;
    }

    public void setUrls(List<String> urls) {
        this.urls = urls;
    }

    public @Nullable String getToken() {
        return token;
    }

    public void setToken(@Nullable String token) {
        this.token = token;
    }
}
