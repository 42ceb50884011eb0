package dev.numerator.jdbc;

import dev.numerator.testing.Engine;
import org.junit.jupiter.api.Test;

class MySqlStoreIT extends StoreContract {

    MySqlStoreIT() {
        super(Engine.MYSQL);
    }

    @Override
    String caselessText() {
        return "VARCHAR(512) COLLATE utf8mb4_0900_ai_ci";
    }

    @Test
    void collationThatPadsSpacesIsRefused() {
        assertRefused("padded", "utf8mb4_0900_bin", "utf8mb4_bin", "merges keys");
    }
}
