package dev.numerator.autoconfigure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.PropertySource;

/** Has {@link SettingsReader} fill {@link NumeratorProperties}. All other properties are bound as usual. */
final class SettingsBinding implements ConfigurationPropertiesBindHandlerAdvisor {

    @Override
    public BindHandler apply(BindHandler parent) {
        return new AbstractBindHandler(parent) {
            @Override
            public <T> @Nullable Bindable<T> onStart(
                    ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                if (target.getType().toClass() != NumeratorProperties.class) {
                    return super.onStart(name, target, context);
                }
                List<PropertySource<?>> sources = new ArrayList<>();
                for (ConfigurationPropertySource source : context.getSources()) {
                    if (source.getUnderlyingSource() instanceof PropertySource<?> underlying) {
                        sources.add(underlying);
                    }
                }
                SettingsReader.bind(sources, target);
                return null;
            }
        };
    }
}
