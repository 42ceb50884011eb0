package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class PostgreSqlGaplessIT extends GaplessContract {

    PostgreSqlGaplessIT() {
        super(Engine.POSTGRESQL);
    }
}
