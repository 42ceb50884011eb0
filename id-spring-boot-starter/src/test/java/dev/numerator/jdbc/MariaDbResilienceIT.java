package dev.numerator.jdbc;

import dev.numerator.testing.Engine;
import org.junit.jupiter.api.Test;

class MariaDbResilienceIT extends ResilienceContract {

    MariaDbResilienceIT() {
        super(Engine.MARIADB);
    }

    @Test
    void connectionsToAReadOnlyPrimaryAreReplaced() throws Exception {
        assertLeavesAReadOnlyPrimary("SET SESSION TRANSACTION READ ONLY");
    }
}
