package dev.numerator.autoconfigure.settings;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;

/**
 * Creates the {@link NumeratorProperties} in place of Spring's binder, with exact names and checked values. That binder
 * drops characters from map keys, merges keys that differ in case and skips unknown keys. A sequence under another name
 * would be another counter.
 */
public final class SettingsBinder implements ConfigurationPropertiesBindHandlerAdvisor {

    /** The {@link Secret} settings that are in force, with their values. */
    final Map<ValueReader, String> secrets = new ConcurrentHashMap<>();

    /** Reads {@code numerator.datasource} and {@code numerator.databases} again. All else has its default. */
    public static NumeratorProperties readDatabases(Environment environment) {
        return new SettingsBinder()
                .read(ConfigurationPropertySources.get(environment), NumeratorProperties.class, "data");
    }

    /** Keeps the binder from filling our properties. It then creates an instance with defaults, which we replace. */
    @Override
    public BindHandler apply(BindHandler parent) {
        return new AbstractBindHandler(parent) {
            @Override
            public <T> @Nullable Bindable<T> onStart(
                    ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                boolean ours = target.getType().toClass() == NumeratorProperties.class;
                return ours ? null : super.onStart(name, target, context);
            }

            @Override
            public Object onCreate(
                    ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
                return result instanceof NumeratorProperties
                        ? read(context.getSources(), NumeratorProperties.class, "")
                        : super.onCreate(name, target, context, result);
            }
        };
    }

    <T> T read(Iterable<ConfigurationPropertySource> original, Class<T> record, String only) {
        Key root = Key.root(record);
        KeyResolver keys = new KeyResolver(root);
        List<Map<String, ValueReader>> sources = new SettingsReader(original, keys, only).read();
        SettingsTree tree = new SettingsTree(root);
        keys.declared().forEach(tree::declare);
        for (int i = 0; i < sources.size(); i++) {
            for (ValueReader value : sources.get(i).values()) {
                tree.add(value, i);
            }
        }
        return record.cast(Objects.requireNonNull(tree.build(this::resolve)));
    }

    private @Nullable Object resolve(ValueReader typed) {
        Object value = typed.read();
        if (typed.key().secret() && value instanceof String secret && !secret.isBlank()) {
            secrets.put(typed, secret);
        }
        return value;
    }
}
