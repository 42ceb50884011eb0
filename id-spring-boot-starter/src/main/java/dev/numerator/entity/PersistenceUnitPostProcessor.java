package dev.numerator.entity;

import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceGenerator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.function.SingletonSupplier;

/**
 * Hands the application's sequences to each persistence unit. The generator is looked up on first use: it waits for the
 * database's initialisation, which may itself wait for the persistence unit.
 */
final class PersistenceUnitPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;
    private final SingletonSupplier<SerialFields> fields;
    private final Set<String> units = ConcurrentHashMap.newKeySet();

    PersistenceUnitPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        SingletonSupplier<SequenceGenerator> generator =
                SingletonSupplier.of(() -> beans.getBean(SequenceGenerator.class));
        this.fields =
                SingletonSupplier.of(() -> new SerialFields(beans.getBean(SequenceCatalog.class), generator::obtain));
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractEntityManagerFactoryBean unit) {
            unit.getJpaPropertyMap().put(SerialIntegrator.SETTING, fields.obtain());
            units.add(beanName);
        }
        return bean;
    }

    /** Keeps the generator open for beans that save an entity while they shut down. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String generator : beans.getBeanNamesForType(SequenceGenerator.class, false, false)) {
            if (beans.containsSingleton(generator)) {
                units.forEach(unit -> beans.registerDependentBean(generator, unit));
            }
        }
    }
}
