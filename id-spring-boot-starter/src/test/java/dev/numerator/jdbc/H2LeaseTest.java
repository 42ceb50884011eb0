package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class H2LeaseTest extends LeaseContract {

    H2LeaseTest() {
        super(Engine.H2);
    }
}
