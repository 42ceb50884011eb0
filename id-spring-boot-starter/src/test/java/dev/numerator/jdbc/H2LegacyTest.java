package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class H2LegacyTest extends LegacyContract {

    H2LegacyTest() {
        super(Engine.H2);
    }
}
