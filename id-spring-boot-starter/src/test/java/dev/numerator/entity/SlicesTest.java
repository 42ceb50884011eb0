package dev.numerator.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.SequenceGenerator;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;

/** Spring Boot's test slices need no import of ours. {@link DataJdbcNumberingTest} covers {@code @DataJdbcTest}. */
@ContextConfiguration(classes = SlicesTest.Application.class)
@TestPropertySource(
        properties = {
            "logging.level.root=off",
            "spring.main.banner-mode=off",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "spring.data.jpa.repositories.enabled=false",
            "numerator.sequences.slip.pattern=S-{seq:3}"
        })
class SlicesTest {

    @Nested
    @JdbcTest
    class Jdbc {
        @Test
        void hasTheGenerator(@Autowired SequenceGenerator generator) {
            assertThat(generator.next("slip")).isEqualTo("S-001");
        }
    }

    @Nested
    @DataJpaTest(showSql = false)
    class DataJpa {
        @PersistenceContext
        EntityManager entities;

        @Test
        void numbersEntities() {
            entities.persist(new Slip());
            entities.flush();
            entities.clear();

            assertThat(entities.find(Slip.class, 1L).number).isEqualTo("S-001");
        }
    }

    static class Application {
        @Bean
        PersistenceManagedTypes types() {
            return PersistenceManagedTypes.of(Slip.class.getName());
        }
    }

    @Entity(name = "Slip")
    static class Slip {
        @Id
        @GeneratedSerial("slip-id")
        Long id;

        @GeneratedSerial("slip")
        String number;
    }
}
