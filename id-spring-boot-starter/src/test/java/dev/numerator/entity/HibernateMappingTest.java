package dev.numerator.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

class HibernateMappingTest {

    @AutoClose
    private static final JpaUnit unit = JpaUnit.start(JpaApplication.with(Line.class, Frozen.class, Crate.class)
            .properties("spring.jpa.properties.hibernate.jdbc.batch_size=50"));

    @Test
    void saveAllKeepsBatching() {
        unit.persist(new Line());
        List<Line> lines = Stream.generate(Line::new).limit(500).toList();
        Jdbc jdbc = new Jdbc();
        unit.run(em -> {
            em.unwrap(Session.class).addEventListeners(jdbc);
            new SimpleJpaRepository<Line, Long>(Line.class, em).saveAll(lines);
        });

        assertThat(jdbc.batches).isEqualTo(10);
        assertThat(jdbc.statements).isZero();
        assertThat(unit.jdbc().queryForObject("select count(distinct number) from line", Long.class))
                .isEqualTo(501);
    }

    @Test
    void finalFieldsWithNonNullDefaultsAreFilled() {
        Frozen saved = unit.save(new Frozen());
        Frozen merged = unit.call(em -> em.merge(new Frozen()));

        assertThat(List.of(saved.id, merged.id)).containsExactly(1L, 2L);
        assertThat(unit.jdbc().queryForList("select number from frozen order by id", String.class))
                .containsExactly("01", "02");
    }

    @Test
    void anEmbeddableWorksWithPropertyAccess() {
        Crate crate = unit.persist(new Crate());

        assertThat(unit.call(em -> em.find(Crate.class, crate.getId())).getTag().getCode())
                .isEqualTo("01");
    }

    @Test
    void twoPersistenceUnitsShareASequenceAndEachStartsAboveItsOwnRows() {
        try (TestDatabase other = new TestDatabase(Engine.H2);
                JpaUnit first = JpaUnit.start(JpaApplication.with()
                        .sources(TwoUnits.class)
                        .initializers(app -> app.getBeanFactory().registerSingleton("other", other)))) {
            JpaUnit second = new JpaUnit(first.app(), first.app().getBean("second", EntityManagerFactory.class));
            other.jdbc().update("insert into line (id) values (700)");

            assertThat(Stream.of(first, second, first).map(one -> one.persist(new Line()).id))
                    .containsExactly(1L, 701L, 702L);
            assertThat(other.jdbc().queryForObject("select number from line where id = 701", String.class))
                    .isEqualTo("ORD-20270102-000002");
        }
    }

    static class TwoUnits {
        @Bean
        @Primary
        LocalContainerEntityManagerFactoryBean first(DataSource database) {
            return JpaUnit.declare(database, new HibernateJpaVendorAdapter(), Line.class);
        }

        @Bean
        LocalContainerEntityManagerFactoryBean second(TestDatabase other) {
            return JpaUnit.declare(other.jdbc().getDataSource(), new HibernateJpaVendorAdapter(), Line.class);
        }
    }

    static class Jdbc implements SessionEventListener {
        private static final long serialVersionUID = 1L;

        int batches;
        int statements;

        @Override
        public void jdbcExecuteBatchStart() {
            batches++;
        }

        @Override
        public void jdbcExecuteStatementStart() {
            statements++;
        }
    }

    /** The listener for other providers does no harm here. */
    @Entity(name = "Line")
    @EntityListeners(SerialEntityListener.class)
    static class Line {
        @Id
        @GeneratedSerial("line")
        Long id;

        @GeneratedSerial("order")
        String number;
    }

    /** What Kotlin makes of {@code class Frozen(val id: Long = 0, val number: String = "")}. */
    @Entity(name = "Frozen")
    static final class Frozen {
        @Id
        @GeneratedSerial("frozen-id")
        private final long id;

        @Column(nullable = false)
        @GeneratedSerial(value = "frozen", length = 2)
        private final String number;

        Frozen() {
            id = 0;
            number = "";
        }
    }

    @Entity(name = "Crate")
    static class Crate {
        private Long key;
        private Tag label = new Tag();

        @Id
        @GeneratedValue
        Long getId() {
            return key;
        }

        void setId(Long id) {
            key = id;
        }

        Tag getTag() {
            return label;
        }

        void setTag(Tag tag) {
            label = tag;
        }
    }

    @Embeddable
    static class Tag {
        private String text;

        @GeneratedSerial(value = "tag", length = 2)
        String getCode() {
            return text;
        }

        void setCode(String code) {
            text = code;
        }
    }
}
