package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class PostgreSqlLeaseIT extends LeaseContract {

    PostgreSqlLeaseIT() {
        super(Engine.POSTGRESQL);
    }
}
