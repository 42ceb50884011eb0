package dev.numerator.benchmarks;

import dev.numerator.entity.GeneratedSerial;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SequenceGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import me.ahoo.cosid.IdGenerator;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.domain.Persistable;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Data's {@code saveAll} in one transaction, with JDBC batching. The limit is the same with fixed values set by hand,
 * after the cipher or the counter's UPDATE if the kind needs one. */
final class EntityContests {

    private static final String ANNOTATED = "benchmark.annotated";

    private final Kind kind;
    private final int count;
    private final StarterApplication application;
    private final EntityManager manager;
    private final TransactionTemplate transactions;
    private final AtomicLong ids = new AtomicLong();

    EntityContests(Kind kind, Resources resources) {
        this.kind = kind;
        // A gapless series is for documents that are saved one at a time.
        this.count = kind == Kind.GAPLESS ? 1 : kind == Kind.PLAIN ? 10_000 : 1_000;
        List<String> properties = new ArrayList<>(kind.declare(Names.ONE));
        properties.add(ANNOTATED + "=" + (kind.numeric ? AnnotatedId.class : AnnotatedText.class).getName());
        properties.add("spring.datasource.hikari.data-source-properties.rewriteBatchedStatements=true");
        // Hibernate's generator takes a second connection.
        properties.add("spring.datasource.hikari.maximum-pool-size=40");
        this.application = resources.add(new StarterApplication(properties, Jpa.class));
        EntityManagerFactory factory = application.context.getBean(EntityManagerFactory.class);
        this.manager = SharedEntityManagerCreator.createSharedEntityManager(factory);
        this.transactions = new TransactionTemplate(new JpaTransactionManager(factory));
    }

    Contest contest(Resources resources) {
        Call ours = kind.numeric
                ? saveAll(AnnotatedId.class, AnnotatedId::new)
                : saveAll(AnnotatedText.class, () -> withId(new AnnotatedText()));
        if (kind == Kind.PLAIN) {
            return contest(ours, "Hibernate pooled", saveAll(Pooled.class, Pooled::new), () -> null);
        } else if (kind == Kind.GAPLESS) {
            GaplessContests counter = new GaplessContests(application);
            Call peer = byHand(() -> Long.toString(counter.lockAndAdd(Names.ONE, 1)));
            return contest(ours, "FOR UPDATE", peer, () -> Integer.toString(counter.limit(Names.ONE)));
        }
        IdGenerator peer = new Peers(resources).generator(kind, Names.ONE, CosIdChains.STEP);
        Call theirs = kind.numeric
                ? saveAll(ByHand.class, () -> withId(new ByHand(null), peer.generate()))
                : byHand(peer::generateAsString);
        String constant = kind.numeric ? null : peer.generateAsString();
        return contest(ours, kind.peer, theirs, kind == Kind.SCRAMBLED ? Limits::scrambled : () -> constant);
    }

    private Contest contest(Call ours, String peerName, Call peer, Supplier<@Nullable String> limit) {
        return new Contest(ours, peerName, peer, byHand(limit), count, true);
    }

    private Call byHand(Supplier<@Nullable String> number) {
        return saveAll(ByHand.class, () -> withId(new ByHand(number.get())));
    }

    private <T extends Assigned> T withId(T entity) {
        return withId(entity, ids.incrementAndGet());
    }

    private static <T extends Assigned> T withId(T entity, long id) {
        entity.id = id;
        return entity;
    }

    private <T> Call saveAll(Class<T> type, Supplier<T> entity) {
        SimpleJpaRepository<T, Long> repository = new SimpleJpaRepository<>(type, manager);
        return (names, sink) -> transactions.executeWithoutResult(status ->
                repository.saveAll(Stream.generate(entity).limit(count).toList()));
    }

    static class Jpa {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource, Environment environment) {
            LocalContainerEntityManagerFactoryBean unit = new LocalContainerEntityManagerFactoryBean();
            unit.setDataSource(dataSource);
            unit.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            unit.setManagedTypes(PersistenceManagedTypes.of(
                    environment.getRequiredProperty(ANNOTATED), ByHand.class.getName(), Pooled.class.getName()));
            unit.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create-only", "hibernate.jdbc.batch_size", 500));
            return unit;
        }
    }

    /** It says that it is new, which spares it the SELECT of a merge. */
    @MappedSuperclass
    abstract static class Assigned implements Persistable<Long> {
        @Id
        @Nullable
        Long id;

        String tenant = Names.ONE;

        @Override
        public @Nullable Long getId() {
            return id;
        }

        @Override
        public boolean isNew() {
            return true;
        }
    }

    @Entity(name = "by_hand")
    static class ByHand extends Assigned {
        @Nullable
        String number;

        ByHand() {}

        ByHand(@Nullable String number) {
            this.number = number;
        }
    }

    @Entity(name = "annotated_text")
    static class AnnotatedText extends Assigned {
        @GeneratedSerial(Names.ONE)
        @Nullable
        String number;
    }

    /** The columns of {@link ByHand}, apart from the id. */
    @MappedSuperclass
    abstract static class Generated {
        String tenant = Names.ONE;

        @Nullable
        String number;
    }

    @Entity(name = "annotated_id")
    static class AnnotatedId extends Generated {
        @Id
        @GeneratedSerial(Names.ONE)
        @Nullable
        Long id;
    }

    @Entity(name = "pooled")
    static class Pooled extends Generated {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "pooled_ids")
        @SequenceGenerator(name = "pooled_ids", allocationSize = 10_000)
        @Nullable
        Long id;
    }
}
