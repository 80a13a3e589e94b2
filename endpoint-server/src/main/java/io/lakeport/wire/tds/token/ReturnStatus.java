package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;

/** A procedure's {@code RETURN} value. */
public record ReturnStatus(int status) implements TdsToken {
    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        out.writeByte(0x79).writeIntLE(status);
    }
}
