package dev.numerator.entity;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.ResolvableType;

/**
 * Adds the interceptor to every {@code SqlSessionFactory} bean, and checks what its mappers insert. An interceptor bean
 * would reach only the auto-configured factory.
 */
final class SqlSessionFactoryPostProcessor implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {

    private final ObjectProvider<EntityNumbering> numbering;
    private final ObjectProvider<SqlSessionFactory> factories;
    private final Set<Configuration> configurations = new CopyOnWriteArraySet<>();

    SqlSessionFactoryPostProcessor(
            ObjectProvider<EntityNumbering> numbering, ObjectProvider<SqlSessionFactory> factories) {
        this.numbering = numbering;
        this.factories = factories;
    }

    /** Other post-processors, such as a security framework's, often need a mapper and so build the factory early. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof SqlSessionFactory factory) {
            intercept(factory);
        }
        return bean;
    }

    private void intercept(SqlSessionFactory factory) {
        if (configurations.add(factory.getConfiguration())) {
            factory.getConfiguration().addInterceptor(new InsertInterceptor(numbering.getObject()));
        }
    }

    @Override
    public void afterSingletonsInstantiated() {
        // A factory that was registered ready-made, or built earlier still, has passed no post-processor.
        factories.forEach(this::intercept);
        for (Configuration configuration : configurations) {
            for (Class<?> mapper : List.copyOf(configuration.getMapperRegistry().getMappers())) {
                for (Method method : mapper.getMethods()) {
                    String id = mapper.getName() + "." + method.getName();
                    if (configuration.hasStatement(id, false)
                            && configuration.getMappedStatement(id, false).getSqlCommandType()
                                    == SqlCommandType.INSERT) {
                        checkParameters(mapper, method);
                    }
                }
            }
        }
    }

    private void checkParameters(Class<?> mapper, Method method) {
        for (int i = 0; i < method.getParameterCount(); i++) {
            ResolvableType type = ResolvableType.forMethodParameter(method, i, mapper);
            numbering.getObject().fieldsOf(InsertedObjects.elementType(type));
        }
    }
}
