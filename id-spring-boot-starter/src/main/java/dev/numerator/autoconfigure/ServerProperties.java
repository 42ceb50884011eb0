package dev.numerator.autoconfigure;

import dev.numerator.SequenceConfigurationException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** The settings under {@code numerator.server}. */
public class ServerProperties {
    /** Whether to serve ids over HTTP. */
    private boolean enabled;

    /** Who may call, by the name that the access log shows. */
    private final Map<String, Caller> clients = new LinkedHashMap<>();

    /** The routes of tinyid. */
    @NestedConfigurationProperty
    private final TinyidProperties tinyid = new TinyidProperties();

    /** The routes of Leaf. */
    @NestedConfigurationProperty
    private final LeafProperties leaf = new LeafProperties();

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public Map<String, Caller> getClients() {
        return clients;
    }

    public TinyidProperties getTinyid() {
        return tinyid;
    }

    public LeafProperties getLeaf() {
        return leaf;
    }

    /** Routes on a server that is never switched on are a slip. On one that a profile switches off, they are not. */
    void checkSwitch(Environment environment) {
        String property = "numerator.server.enabled";
        boolean setUp = tinyid.isEnabled() || !leaf.getSequences().isEmpty();
        if (setUp
                && !enabled
                && !Binder.get(environment).bind(property, String.class).isBound()) {
            throw new SequenceConfigurationException(
                    null,
                    property,
                    null,
                    "is not set, but the routes of tinyid or Leaf are",
                    "Set it to true or false");
        }
    }

    /** The settings of one client. */
    public static class Caller {

        /** Bearer token of this client alone: up to 512 printable ASCII characters, with no space. */
        @Secret
        private @Nullable String token;

        /** Exact names of the sequences that this client may draw from. */
        private List<String> sequences = new ArrayList<>();

        public @Nullable String getToken() {
            return token;
        }

        public void setToken(@Nullable String token) {
            this.token = token;
        }

        public List<String> getSequences() {
            return sequences;
        }

        public void setSequences(List<String> sequences) {
            this.sequences = sequences;
        }
    }
}
