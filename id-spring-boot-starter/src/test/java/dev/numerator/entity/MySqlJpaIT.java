package dev.numerator.entity;

import dev.numerator.testing.Engine;

class MySqlJpaIT extends JpaContract {

    MySqlJpaIT() {
        super(Engine.MYSQL);
    }
}
