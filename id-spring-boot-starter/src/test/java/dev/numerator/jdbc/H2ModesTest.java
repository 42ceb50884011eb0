package dev.numerator.jdbc;

import dev.numerator.testing.Engine;
import dev.numerator.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2ModesTest {

    @AutoClose
    final TestDatabase database = new TestDatabase(Engine.H2);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MySQL;DATABASE_TO_LOWER=TRUE;IGNORECASE=TRUE",
                "PostgreSQL;DATABASE_TO_LOWER=TRUE",
                "MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE",
                "DB2",
                "STRICT"
            })
    void countersWork(String mode) {
        DriverSettings.assertWork(database, url(mode));
    }

    @Test
    void modeWithoutEmptyTextIsRefused() {
        DriverSettings.assertRefused(database, "MODE=Oracle", url("Oracle"));
    }

    /** Some settings count only when a database is created. This one ends with its last connection. */
    private String url(String mode) {
        return "spring.datasource.url=jdbc:h2:mem:" + database.name() + "_mode;MODE=" + mode;
    }
}
