package dev.numerator.testing;

/** The supported databases. All but H2 need a server: {@code scripts/servers mvn verify -Pservers}. */
public enum Engine {
    H2,
    MYSQL,
    MARIADB,
    POSTGRESQL;

    /** The server's URL, USER or PASSWORD. */
    String setting(String key) {
        String variable = "TEST_" + name() + "_" + key;
        String value = System.getenv(variable);
        if (value == null) {
            throw new IllegalStateException(variable + " is not set. Run: scripts/servers mvn verify -Pservers");
        }
        return value;
    }
}
