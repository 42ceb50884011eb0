package dev.numerator.autoconfigure;

import java.util.HashSet;
import java.util.Set;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Has the generator destroyed after every bean that it does not itself need. Spring sees to that only for beans into
 * which it was injected, and a bean may also draw its last numbers through a provider, or by saving an entity.
 */
final class ShutdownOrder implements ApplicationListener<ContextClosedEvent> {

    private final ConfigurableListableBeanFactory beans;
    private final String generator;

    ShutdownOrder(ConfigurableListableBeanFactory beans, String generator) {
        this.beans = beans;
        this.generator = generator;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child context's event comes here too.
        if (!beans.equals(event.getApplicationContext().getAutowireCapableBeanFactory())) {
            return;
        }
        Set<String> needed = new HashSet<>();
        collect(generator, needed);
        // Latest first, which is the order that Spring would have chosen among them.
        String[] singletons = beans.getSingletonNames();
        for (int i = singletons.length - 1; i >= 0; i--) {
            if (!needed.contains(singletons[i]) && beans.containsBeanDefinition(singletons[i])) {
                beans.registerDependentBean(generator, singletons[i]);
            }
        }
    }

    private void collect(String name, Set<String> needed) {
        if (needed.add(name)) {
            for (String dependency : beans.getDependenciesForBean(name)) {
                collect(dependency, needed);
            }
        }
    }
}
