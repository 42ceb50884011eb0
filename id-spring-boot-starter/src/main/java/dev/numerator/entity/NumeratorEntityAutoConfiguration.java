package dev.numerator.entity;

import dev.numerator.SequenceCatalog;
import dev.numerator.SequenceGenerator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Fills {@link GeneratedSerial} properties in every Hibernate persistence unit of the application. */
@AutoConfiguration(afterName = "dev.numerator.autoconfigure.NumeratorAutoConfiguration")
@ConditionalOnClass(
        name = {
            "org.hibernate.integrator.spi.Integrator",
            "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"
        })
@ConditionalOnBean({SequenceGenerator.class, SequenceCatalog.class})
public final class NumeratorEntityAutoConfiguration {

    private NumeratorEntityAutoConfiguration() {}

    @Bean
    static PersistenceUnitPostProcessor numeratorPersistenceUnitPostProcessor(BeanFactory beans) {
        return new PersistenceUnitPostProcessor(beans);
    }
}
