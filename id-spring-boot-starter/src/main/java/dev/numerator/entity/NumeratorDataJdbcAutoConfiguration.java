package dev.numerator.entity;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Fills {@link GeneratedSerial} properties in the aggregates that Spring Data JDBC saves. */
@AutoConfiguration(after = NumeratorEntityAutoConfiguration.class)
@ConditionalOnClass(name = "org.springframework.data.jdbc.core.JdbcAggregateTemplate")
@ConditionalOnBean(EntityNumbering.class)
public final class NumeratorDataJdbcAutoConfiguration {

    @Bean
    AggregateCallback numeratorAggregateCallback(EntityNumbering numbering, BeanFactory beans) {
        return new AggregateCallback(numbering, beans);
    }
}
