package io.lakeport.wire.tds.token;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.netty.buffer.ByteBuf;

/** An ERROR or an INFO token; they share one layout. */
public record Notice(boolean error, int number, int severity, int state, String text, String procedure, int line)
        implements TdsToken {
    /** The most that {@code PRINT} gives, and well within the token's two-byte length. */
    private static final int MAX_TEXT = 8000;

    public static Notice of(SqlException e) {
        return new Notice(
                true, e.number(), e.severity(), e.state(), e.getMessage(), e.procedure(), Math.max(1, e.line()));
    }

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        String shown = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT - 3) + "..." : text;
        TdsToken.withLength(out, error ? 0xAA : 0xAB, () -> {
            out.writeIntLE(number).writeByte(state).writeByte(severity);
            Utf16.write(out.writeShortLE(shown.length()), shown);
            Utf16.writeName(out, "Lakeport");
            Utf16.writeName(out, procedure);
            if (dialect.since72()) {
                out.writeIntLE(line);
            } else {
                out.writeShortLE(line);
            }
        });
    }
}
