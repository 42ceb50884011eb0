package dev.numerator.entity;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** An auto-configured application on a fresh H2 database, with only the given entities. It is 2 January 2027. */
@EnableAutoConfiguration
class JpaApplication {

    static SpringApplicationBuilder with(Class<?>... entities) {
        String[] names = Arrays.stream(entities).map(Class::getName).toArray(String[]::new);
        return new SpringApplicationBuilder(JpaApplication.class)
                .bannerMode(Banner.Mode.OFF)
                .initializers(app -> app.getBeanFactory().registerSingleton("types", PersistenceManagedTypes.of(names)))
                .properties(
                        "logging.level.root=off",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "spring.data.jpa.repositories.enabled=false",
                        "spring.main.allow-circular-references=false",
                        "spring.jpa.hibernate.ddl-auto=create",
                        "numerator.zone=UTC",
                        "numerator.sequences.order.pattern=ORD-{date:yyyyMMdd}-{seq:6}");
    }

    @Bean
    Clock clock() {
        return Clock.fixed(Instant.parse("2027-01-02T12:00:00Z"), ZoneOffset.UTC);
    }
}
