package dev.numerator.entity;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.JpaVendorAdapter;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.support.TransactionTemplate;

/** A running application, and transactions on one of its persistence units. */
record JpaUnit(ConfigurableApplicationContext app, EntityManagerFactory factory) implements AutoCloseable {

    static JpaUnit start(SpringApplicationBuilder application) {
        ConfigurableApplicationContext app = application.run();
        return new JpaUnit(app, app.getBean(EntityManagerFactory.class));
    }

    /** A unit that is declared by hand, and creates its tables. */
    static LocalContainerEntityManagerFactoryBean declare(
            DataSource database, JpaVendorAdapter provider, Class<?>... entities) {
        LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
        unit.setDataSource(database);
        unit.setJpaVendorAdapter(provider);
        unit.setPersistenceUnitName(UUID.randomUUID().toString());
        unit.setManagedTypes(PersistenceManagedTypes.of(
                Stream.of(entities).map(Class::getName).toArray(String[]::new)));
        unit.setJpaPropertyMap(Map.of(
                "jakarta.persistence.schema-generation.database.action", "create",
                "eclipselink.weaving", "false",
                "eclipselink.logging.level", "OFF"));
        return unit;
    }

    JdbcTemplate jdbc() {
        return app.getBean(JdbcTemplate.class);
    }

    <T> T call(Function<EntityManager, T> work) {
        EntityManager em = SharedEntityManagerCreator.createSharedEntityManager(factory);
        return new TransactionTemplate(new JpaTransactionManager(factory)).execute(status -> work.apply(em));
    }

    void run(Consumer<EntityManager> work) {
        call(em -> {
            work.accept(em);
            return null;
        });
    }

    void rollBack(Consumer<EntityManager> work) {
        new TransactionTemplate(new JpaTransactionManager(factory)).executeWithoutResult(status -> {
            run(work);
            status.setRollbackOnly();
        });
    }

    <T> T persist(T entity) {
        run(em -> em.persist(entity));
        return entity;
    }

    /** Spring Data's {@code save}. */
    @SuppressWarnings("unchecked")
    <T> T save(T entity) {
        return call(em -> new SimpleJpaRepository<T, Object>((Class<T>) entity.getClass(), em).save(entity));
    }

    @Override
    public void close() {
        app.close();
    }
}
