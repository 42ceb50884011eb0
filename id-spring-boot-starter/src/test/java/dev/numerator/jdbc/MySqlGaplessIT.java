package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MySqlGaplessIT extends GaplessContract {

    MySqlGaplessIT() {
        super(Engine.MYSQL);
    }
}
