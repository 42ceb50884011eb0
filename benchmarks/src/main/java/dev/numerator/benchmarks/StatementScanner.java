package dev.numerator.benchmarks;

import java.nio.ByteBuffer;

/**
 * Finds the statements in what one client sends to the database, which must not be encrypted. Each member of a JDBC batch
 * counts, and so does each BEGIN, COMMIT and SET.
 */
final class StatementScanner {

    private static final byte COM_QUERY = 0x03;
    private static final byte COM_STMT_EXECUTE = 0x17;

    private final Dbms dbms;

    /** In both protocols, a message's first five bytes tell its kind and its length. */
    private final ByteBuffer header = ByteBuffer.allocate(5);

    private int restOfMessage;

    StatementScanner(Dbms dbms) {
        this.dbms = dbms;
    }

    /** The driver's parameters that turn encryption off. */
    static String plainText(Dbms dbms) {
        return dbms == Dbms.MYSQL ? "sslMode=DISABLED&allowPublicKeyRetrieval=true" : "sslmode=disable";
    }

    /** How many statements begin in these bytes, which follow those of the last call. */
    int scan(byte[] bytes) {
        int statements = 0;
        for (int at = 0; at < bytes.length; ) {
            int skipped = Math.min(restOfMessage, bytes.length - at);
            at += skipped;
            restOfMessage -= skipped;
            if (at < bytes.length && !header.put(bytes[at++]).hasRemaining()) {
                statements += (dbms == Dbms.MYSQL ? readMySqlHeader() : readPostgreSqlHeader()) ? 1 : 0;
                header.clear();
            }
        }
        return statements;
    }

    /** Three bytes of length, low first; the packet's number, which is 0 for a command; and the command. */
    private boolean readMySqlHeader() {
        restOfMessage = (Integer.reverseBytes(header.getInt(0)) & 0xFFFFFF) - 1;
        return header.get(3) == 0 && (header.get(4) == COM_QUERY || header.get(4) == COM_STMT_EXECUTE);
    }

    /** A letter, which the start-up message lacks, and four bytes of length that count themselves. */
    private boolean readPostgreSqlHeader() {
        byte type = header.get(0);
        restOfMessage = type == 0 ? header.getInt(0) - 5 : header.getInt(1) - 4;
        return type == 'Q' || type == 'E';
    }
}
