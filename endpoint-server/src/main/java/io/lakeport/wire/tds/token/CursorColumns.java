package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;

/** COLINFO: says that no column of a cursor can be updated, and that its last, the row's status, is to be hidden. */
public record CursorColumns(int count) implements TdsToken {
    private static final int EXPRESSION = 0x04;
    private static final int HIDDEN = 0x10;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        TdsToken.withLength(out, 0xA5, () -> {
            for (int column = 1; column <= count; column++) {
                out.writeByte(column).writeByte(0).writeByte(column == count ? EXPRESSION | HIDDEN : EXPRESSION);
            }
        });
    }
}
