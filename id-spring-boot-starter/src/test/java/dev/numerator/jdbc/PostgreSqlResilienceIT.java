package dev.numerator.jdbc;

import dev.numerator.testing.Engine;
import org.junit.jupiter.api.Test;

class PostgreSqlResilienceIT extends ResilienceContract {

    PostgreSqlResilienceIT() {
        super(Engine.POSTGRESQL);
    }

    @Test
    void connectionsToAReadOnlyPrimaryAreReplaced() throws Exception {
        assertLeavesAReadOnlyPrimary("SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY");
    }
}
