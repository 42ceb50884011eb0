package dev.numerator.jdbc;

import dev.numerator.testing.Engine;

class MariaDbGaplessIT extends GaplessContract {

    MariaDbGaplessIT() {
        super(Engine.MARIADB);
    }
}
