package io.lakeport.wire.tds.token;


import io.lakeport.wire.tds.packet.Dialect;
import io.netty.buffer.ByteBuf;

/** A procedure's {@code RETURN} value. */
public record ReturnStatus(int status) implements Token {
    @Override
    public void writeTo(ByteBuf out, Dialect dialect) {
        out.writeByte(0x79).writeIntLE(status);
    }
}
