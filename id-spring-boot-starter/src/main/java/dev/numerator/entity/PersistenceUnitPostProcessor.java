package dev.numerator.entity;

import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceGenerator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.function.SingletonSupplier;

/**
 * Hands the application's sequences to each persistence unit. The generator is looked up on first use: it waits for the
 * database's initialisation, which may itself wait for the persistence unit.
 */
final class PersistenceUnitPostProcessor implements BeanPostProcessor {

    private final SingletonSupplier<SerialFields> fields;

    PersistenceUnitPostProcessor(BeanFactory beans) {
        SingletonSupplier<SequenceGenerator> generator =
                SingletonSupplier.of(() -> beans.getBean(SequenceGenerator.class));
        this.fields =
                SingletonSupplier.of(() -> new SerialFields(beans.getBean(SequenceCatalog.class), generator::obtain));
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractEntityManagerFactoryBean unit) {
            unit.getJpaPropertyMap().put(SerialIntegrator.SETTING, fields.obtain());
        }
        return bean;
    }
}
