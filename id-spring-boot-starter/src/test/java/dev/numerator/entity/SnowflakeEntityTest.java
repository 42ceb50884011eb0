package dev.numerator.entity;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.junit.jupiter.api.Test;

class SnowflakeEntityTest {

    @Test
    void idsAndSerialsAreTimeOrderedAlsoOnATableWithRows() {
        try (JpaUnit unit = JpaUnit.start(JpaApplication.with(Event.class)
                .properties(
                        "numerator.sequences.event.type=snowflake",
                        "numerator.sequences.event.pattern={date:yyyyMMddHHmmssSSS}{seq:19}"))) {
            Event imported = new Event();
            imported.id = 500L;
            unit.persist(imported);
            Event first = unit.persist(new Event());
            Event second = unit.persist(new Event());

            assertThat(second.id).isGreaterThan(first.id).isGreaterThan(1L << 53);
            assertThat(second.number).matches("20270102120000000\\d{19}").isGreaterThan(first.number);
        }
    }

    @Entity(name = "snowflake_event")
    static class Event {
        @Id
        @GeneratedSerial("event")
        Long id;

        @GeneratedSerial("event")
        String number;
    }
}
