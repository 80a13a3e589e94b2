package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;
import java.util.OptionalLong;

/** Ends the reply to a statement or a procedure. */
public record Done(Scope scope, int status, int command, OptionalLong rowCount) implements TdsToken {
    public static final int MORE = 0x01;
    public static final int ERROR = 0x02;
    public static final int ATTENTION = 0x20;
    public static final int CALL_IN_BATCH = 0x80;
    private static final int COUNT = 0x10;

    public enum Scope {
        STATEMENT(0xFD),
        PROCEDURE(0xFE),
        STATEMENT_IN_PROCEDURE(0xFF);

        private final int type;

        Scope(int type) {
            this.type = type;
        }
    }

    public static Done of(int status) {
        return new Done(Scope.STATEMENT, status, 0, OptionalLong.empty());
    }

    public Done with(int flags) {
        return new Done(scope, status | flags, command, rowCount);
    }

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        // The count field is always sent; only the flag tells "0 rows" from "no count".
        out.writeByte(scope.type)
                .writeShortLE(status | (rowCount.isPresent() ? COUNT : 0))
                .writeShortLE(command);
        if (dialect.since72()) {
            out.writeLongLE(rowCount.orElse(0));
        } else {
            out.writeIntLE((int) Math.min(rowCount.orElse(0), Integer.MAX_VALUE));
        }
    }
}
