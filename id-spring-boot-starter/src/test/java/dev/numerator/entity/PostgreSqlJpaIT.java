package dev.numerator.entity;

import dev.numerator.testing.Engine;

class PostgreSqlJpaIT extends JpaContract {

    PostgreSqlJpaIT() {
        super(Engine.POSTGRESQL);
    }
}
