package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class H2ResilienceTest extends ResilienceContract {

    H2ResilienceTest() {
        super(Engine.H2);
    }
}
