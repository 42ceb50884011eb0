package dev.numerator.jdbc;

import dev.numerator.testing.Engine;
import org.junit.jupiter.api.Test;

class MySqlResilienceIT extends ResilienceContract {

    MySqlResilienceIT() {
        super(Engine.MYSQL);
    }

    @Test
    void connectionsToAReadOnlyPrimaryAreReplaced() throws Exception {
        assertLeavesAReadOnlyPrimary("SET SESSION TRANSACTION READ ONLY");
    }
}
