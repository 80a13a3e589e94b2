package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;

/** Confirms the login's features that the server has: access tokens and UTF-8. */
public record FeatureAck(boolean accessToken) implements TdsToken {
    public static final int FEDERATED_AUTHENTICATION = 0x02;
    public static final int UTF8 = 0x0A;
    public static final int END = 0xFF;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        if (!accessToken && !dialect.utf8()) {
            // An empty list makes tedious fail the login.
            return;
        }
        out.writeByte(0xAE);
        if (accessToken) {
            out.writeByte(FEDERATED_AUTHENTICATION).writeIntLE(0);
        }
        if (dialect.utf8()) {
            out.writeByte(UTF8).writeIntLE(1).writeByte(1);
        }
        out.writeByte(END);
    }
}
