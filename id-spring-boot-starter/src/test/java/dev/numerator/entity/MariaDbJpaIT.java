package dev.numerator.entity;

import dev.numerator.testing.Engine;

class MariaDbJpaIT extends JpaContract {

    MariaDbJpaIT() {
        super(Engine.MARIADB);
    }
}
