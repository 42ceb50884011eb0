package dev.numerator.entity;

import dev.numerator.testing.Engine;

class H2JpaTest extends JpaContract {

    H2JpaTest() {
        super(Engine.H2);
    }
}
