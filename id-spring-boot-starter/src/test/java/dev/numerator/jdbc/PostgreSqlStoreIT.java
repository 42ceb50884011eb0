package dev.numerator.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.numerator.testing.Engine;
import org.junit.jupiter.api.Test;

class PostgreSqlStoreIT extends StoreContract {

    PostgreSqlStoreIT() {
        super(Engine.POSTGRESQL);
    }

    @Override
    String caselessText() {
        database.jdbc()
                .execute(
                        "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        return "VARCHAR(512) COLLATE caseless";
    }

    /** The look for the missing table rolls back, which must not undo the choice of schema. */
    @Test
    void poolsSchemaIsKept() {
        database.jdbc().execute("CREATE SCHEMA shop");
        database.start("spring.datasource.hikari.schema=shop").generator().nextLong("in-shop");
        assertThat(database.jdbc().queryForList("SELECT name FROM shop.numerator_sequence", String.class))
                .contains("in-shop");
    }
}
