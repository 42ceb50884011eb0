package dev.numerator.benchmarks;

/** A database server, which {@code TEST_<NAME>_URL}, {@code _USER} and {@code _PASSWORD} name. */
public enum Dbms {
    MYSQL("MySQL"),
    POSTGRESQL("PostgreSQL");

    public final String title;

    Dbms(String title) {
        this.title = title;
    }
}
