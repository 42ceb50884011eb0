package dev.numerator.entity;

import jakarta.persistence.metamodel.EntityType;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands the application's sequences to each persistence unit, and checks its entities whatever the provider. */
final class PersistenceUnitPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private final ObjectProvider<EntityNumbering> numbering;
    private final List<AbstractEntityManagerFactoryBean> units = new CopyOnWriteArrayList<>();

    PersistenceUnitPostProcessor(ObjectProvider<EntityNumbering> numbering) {
        this.numbering = numbering;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractEntityManagerFactoryBean unit) {
            unit.getJpaPropertyMap().put(EntityNumbering.UNIT_SETTING, numbering.getObject());
            units.add(unit);
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (AbstractEntityManagerFactoryBean unit : units) {
            for (EntityType<?> entity :
                    unit.getNativeEntityManagerFactory().getMetamodel().getEntities()) {
                Class<?> type = entity.getJavaType();
                if (type != null && !Modifier.isAbstract(type.getModifiers())) {
                    numbering.getObject().fieldsOf(type);
                }
            }
        }
    }
}
