package io.lakeport.wire.tds.request;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.Names;
import io.lakeport.wire.tds.packet.MessageReader;
import java.util.List;

/** Turns a transaction manager request (MS-TDS 2.2.6.9) into the T-SQL that means the same. */
record TransactionDecoder(MessageReader in) {
    private static final int BEGIN = 5;
    private static final int COMMIT = 7;
    private static final int ROLLBACK = 8;
    private static final int SAVE = 9;
    private static final int BEGIN_AGAIN = 0x01;
    /** From 1; 0 keeps the session's level. */
    private static final List<String> ISOLATION_LEVELS =
            List.of("READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE", "SNAPSHOT");

    String toSql() {
        return switch (in.uint16()) {
            case BEGIN -> begin();
            case COMMIT -> end("COMMIT");
            case ROLLBACK -> end("ROLLBACK");
            case SAVE -> statement("SAVE");
            default -> throw ServerError.UNSUPPORTED.with("A distributed transaction");
        };
    }

    private String begin() {
        int level = in.uint8();
        if (level > ISOLATION_LEVELS.size()) {
            throw MessageReader.malformed("isolation level " + level + " is unknown");
        }
        String isolation =
                level == 0 ? "" : "SET TRANSACTION ISOLATION LEVEL " + ISOLATION_LEVELS.get(level - 1) + "; ";
        return isolation + statement("BEGIN");
    }

    private String end(String verb) {
        String sql = statement(verb);
        return (in.uint8() & BEGIN_AGAIN) == 0 ? sql : sql + " " + begin();
    }

    private String statement(String verb) {
        String name = MessageReader.utf16(in.bytes(in.uint8()));
        return verb + " TRANSACTION" + (name.isEmpty() ? "" : " " + Names.bracketed(name)) + ";";
    }
}
