package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MariaDbStoreIT extends StoreContract {

    MariaDbStoreIT() {
        super(Engine.MARIADB);
    }

    @Override
    String caselessText() {
        return "VARCHAR(512) COLLATE utf8mb4_general_ci";
    }
}
