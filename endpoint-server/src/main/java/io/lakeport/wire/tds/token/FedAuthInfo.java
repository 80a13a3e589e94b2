package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.packet.Utf16;
import io.netty.buffer.ByteBuf;

/** Tells the client where to get an access token, and for which resource. */
public record FedAuthInfo(String authority, String resource) implements TdsToken {
    private static final int STS_URL = 1;
    private static final int SPN = 2;
    /** The count, then two entries of id, length and offset. */
    private static final int DIRECTORY_BYTES = 4 + 2 * 9;

    @Override
    public void writeTo(ByteBuf out, TdsDialect dialect) {
        int authorityBytes = 2 * authority.length();
        int resourceBytes = 2 * resource.length();
        out.writeByte(0xEE)
                .writeIntLE(DIRECTORY_BYTES + authorityBytes + resourceBytes)
                .writeIntLE(2);
        out.writeByte(STS_URL).writeIntLE(authorityBytes).writeIntLE(DIRECTORY_BYTES);
        out.writeByte(SPN).writeIntLE(resourceBytes).writeIntLE(DIRECTORY_BYTES + authorityBytes);
        Utf16.write(out, authority + resource);
    }
}
