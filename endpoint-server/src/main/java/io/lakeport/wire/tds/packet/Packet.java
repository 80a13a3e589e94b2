package io.lakeport.wire.tds.packet;

import io.netty.buffer.ByteBuf;

/** The layout of a packet's header (MS-TDS 2.2.3.1). */
public final class Packet {
    public static final int HEADER_BYTES = 8;
    public static final int DEFAULT_SIZE = 4096;

    public static final int SQL_BATCH = 0x01;
    public static final int RPC = 0x03;
    public static final int REPLY = 0x04;
    public static final int ATTENTION = 0x06;
    public static final int BULK_LOAD = 0x07;
    public static final int ACCESS_TOKEN = 0x08;
    public static final int TRANSACTION = 0x0E;
    public static final int LOGIN7 = 0x10;
    public static final int PRELOGIN = 0x12;

    static final int LAST = 0x01;
    static final int IGNORE = 0x02;
    static final int RESET = 0x08;
    static final int RESET_KEEPING_TRANSACTION = 0x10;

    private Packet() {}

    /** Appends one packet that holds the next {@code length} bytes of the payload. */
    public static ByteBuf write(
            ByteBuf out, int type, boolean last, int spid, int number, ByteBuf payload, int length) {
        return out.writeByte(type)
                .writeByte(last ? LAST : 0)
                .writeShort(HEADER_BYTES + length)
                .writeShort(spid)
                .writeByte(number)
                .writeByte(0)
                .writeBytes(payload, length);
    }

    /** The size of the packet at the reader index, or 0 until all of it has arrived. */
    public static int completeSize(ByteBuf in) {
        if (in.readableBytes() < HEADER_BYTES) {
            return 0;
        }
        int size = in.getUnsignedShort(in.readerIndex() + 2);
        if (size < HEADER_BYTES) {
            throw MessageReader.malformed("a packet is shorter than its header");
        }
        return in.readableBytes() < size ? 0 : size;
    }
}
