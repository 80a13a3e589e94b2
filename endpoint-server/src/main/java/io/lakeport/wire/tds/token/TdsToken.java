package io.lakeport.wire.tds.token;

import io.lakeport.wire.tds.packet.TdsDialect;
import io.netty.buffer.ByteBuf;

/** One part of a reply (MS-TDS 2.2.7). A token knows its own bytes and nothing about packets. */
public sealed interface TdsToken
        permits BrowseInfo,
                ColumnMetadata,
                CursorColumns,
                Done,
                EnvironmentChange,
                FeatureAck,
                FedAuthInfo,
                LoginAck,
                Notice,
                ReturnStatus,
                ReturnValue {
    void writeTo(ByteBuf out, TdsDialect dialect);

    /** Writes the token's type, the body's length in two bytes, and the body. */
    static void withLength(ByteBuf out, int type, Runnable body) {
        int start = out.writeByte(type).writeShortLE(0).writerIndex();
        body.run();
        out.setShortLE(start - 2, out.writerIndex() - start);
    }
}
