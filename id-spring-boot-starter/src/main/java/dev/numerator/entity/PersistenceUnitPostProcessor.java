package dev.numerator.entity;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands the application's sequences to each persistence unit. */
final class PersistenceUnitPostProcessor implements BeanPostProcessor {

    private final ObjectProvider<EntityNumbering> numbering;

    PersistenceUnitPostProcessor(ObjectProvider<EntityNumbering> numbering) {
        this.numbering = numbering;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractEntityManagerFactoryBean unit) {
            unit.getJpaPropertyMap().put(SerialIntegrator.SETTING, numbering.getObject());
        }
        return bean;
    }
}
