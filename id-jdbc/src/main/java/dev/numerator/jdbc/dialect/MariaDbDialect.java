package dev.numerator.jdbc.dialect;

/** MariaDB with InnoDB, where it differs from MySQL. */
final class MariaDbDialect extends MySqlDialect {

    MariaDbDialect() {
        super("MariaDB", "org.mariadb.jdbc.MariaDbDataSource");
        // A server before 10.6 has no SKIP LOCKED. It takes this for a comment, and waits.
        define(Syntax.SKIP_LOCKED, " FOR UPDATE /*M!100600 SKIP LOCKED */");
    }

    @Override
    String idleLimit(Timeouts limits) {
        return "idle_transaction_timeout = " + limits.abandonedSeconds();
    }

    /** MariaDB's FLUSH obeys the setting too, so it would not help. */
    @Override
    boolean flushesLazyRedoLog() {
        return false;
    }
}
