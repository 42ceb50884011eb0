package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class PostgreSqlLegacyIT extends LegacyContract {

    PostgreSqlLegacyIT() {
        super(Engine.POSTGRESQL);
    }
}
