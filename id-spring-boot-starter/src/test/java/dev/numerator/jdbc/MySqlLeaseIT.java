package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MySqlLeaseIT extends LeaseContract {

    MySqlLeaseIT() {
        super(Engine.MYSQL);
    }
}
