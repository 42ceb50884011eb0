package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MySqlLegacyDatabasesIT extends LegacyDatabasesTest {

    @Override
    Engine engine() {
        return Engine.MYSQL;
    }
}
