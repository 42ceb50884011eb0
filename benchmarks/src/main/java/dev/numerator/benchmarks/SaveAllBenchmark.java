package dev.numerator.benchmarks;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Persistable;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Data's {@code saveAll} in one transaction, with JDBC batching. An operation is one entity. For one thread. */
@State(Scope.Benchmark)
@OperationsPerInvocation(SaveAllBenchmark.ENTITIES)
public class SaveAllBenchmark {

    static final int ENTITIES = 10_000;

    private final ScratchDatabase database = new ScratchDatabase();
    private final ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
            .properties(Map.of(
                    "spring.datasource.url", database.url(),
                    "spring.datasource.username", database.user(),
                    "spring.datasource.password", database.password(),
                    "spring.datasource.hikari.data-source-properties.rewriteBatchedStatements", true))
            .run();
    private final EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
    private final EntityManager manager = SharedEntityManagerCreator.createSharedEntityManager(factory);
    private final TransactionTemplate transaction = new TransactionTemplate(new JpaTransactionManager(factory));
    private final SimpleJpaRepository<Annotated, Long> annotated = new SimpleJpaRepository<>(Annotated.class, manager);
    private final SimpleJpaRepository<ByHand, Long> byHand = new SimpleJpaRepository<>(ByHand.class, manager);
    private long lastId;

    @Benchmark
    public void annotated() {
        saveAll(annotated, Annotated::new);
    }

    @Benchmark
    public void byHand() {
        saveAll(byHand, () -> new ByHand(++lastId));
    }

    private <T> void saveAll(SimpleJpaRepository<T, Long> repository, Supplier<T> entity) {
        List<T> entities = Stream.generate(entity).limit(ENTITIES).toList();
        transaction.executeWithoutResult(status -> repository.saveAll(entities));
    }

    @Setup(Level.Iteration)
    public void emptyTables() {
        context.getBean(JdbcTemplate.class).batchUpdate("TRUNCATE annotated", "TRUNCATE by_hand");
    }

    @TearDown
    public void close() {
        context.close();
        database.close();
    }

    @EnableAutoConfiguration
    static class Application {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
            unit.setDataSource(dataSource);
            unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            unit.setManagedTypes(PersistenceManagedTypes.of(Annotated.class.getName(), ByHand.class.getName()));
            unit.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.jdbc.batch_size", 500));
            return unit;
        }
    }

    @Entity(name = "annotated")
    static class Annotated {
        @Id
        @GeneratedSerial("entity")
        @Nullable
        Long id;

        String customer = "A customer";
    }

    /** It says that it is new, which spares it the SELECT of a merge. */
    @Entity(name = "by_hand")
    static class ByHand implements Persistable<Long> {
        @Id
        @Nullable
        Long id;

        String customer = "A customer";

        ByHand() {}

        ByHand(long id) {
            this.id = id;
        }

        @Override
        public @Nullable Long getId() {
            return id;
        }

        @Override
        public boolean isNew() {
            return true;
        }
    }
}
