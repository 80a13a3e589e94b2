package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.netty.buffer.ByteBuf;

/** Accepts a login, and names the server. */
public record LoginAck() implements TdsToken {
    /** 12.0.2000, as Fabric reports: tools then ask for the smallest catalog. */
    public static final int SERVER_VERSION = 0x0C0007D0;
    /** Microsoft's OLE DB driver refuses to work with any other name. */
    private static final String PROGRAM = "Microsoft SQL Server";

    private static final int T_SQL = 1;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        TdsToken.withLength(out, 0xAD, () -> {
            Utf16.writeName(out.writeByte(T_SQL).writeInt(dialect.version()), PROGRAM);
            out.writeInt(SERVER_VERSION);
        });
    }
}
