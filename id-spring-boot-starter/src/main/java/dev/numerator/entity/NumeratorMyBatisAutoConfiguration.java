package dev.numerator.entity;

import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Fills {@link GeneratedSerial} properties in the objects that MyBatis and MyBatis-Plus insert. */
@AutoConfiguration(after = NumeratorEntityAutoConfiguration.class)
@ConditionalOnClass(name = "org.apache.ibatis.session.SqlSessionFactory")
@ConditionalOnBean(EntityNumbering.class)
public final class NumeratorMyBatisAutoConfiguration {

    private NumeratorMyBatisAutoConfiguration() {}

    @Bean
    static SqlSessionFactoryPostProcessor numeratorSqlSessionFactoryPostProcessor(
            ObjectProvider<EntityNumbering> numbering, ObjectProvider<SqlSessionFactory> factories) {
        return new SqlSessionFactoryPostProcessor(numbering, factories);
    }
}
