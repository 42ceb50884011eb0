package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MySqlLegacyIT extends LegacyContract {

    MySqlLegacyIT() {
        super(Engine.MYSQL);
    }
}
