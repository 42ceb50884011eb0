package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MariaDbLegacyIT extends LegacyContract {

    MariaDbLegacyIT() {
        super(Engine.MARIADB);
    }
}
