package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MariaDbLeaseIT extends LeaseContract {

    MariaDbLeaseIT() {
        super(Engine.MARIADB);
    }
}
