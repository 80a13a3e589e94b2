package io.lakeport.wire.tds.packet;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.WireError;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads a message's little-endian fields. Every length is checked before anything is allocated for it. */
public final class MessageReader {
    private final byte[] bytes;
    private int position;

    public MessageReader(byte[] bytes) {
        this.bytes = bytes;
    }

    public static SqlException malformed(String reason) {
        return WireError.MALFORMED.with(reason);
    }

    /** Keeps unpaired surrogates, as SQL Server does. */
    public static String utf16(byte[] text) {
        if (text.length % 2 != 0) {
            throw malformed("UTF-16 text has an odd number of bytes");
        }
        return ByteBuffer.wrap(text)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asCharBuffer()
                .toString();
    }

    /** Another reader, at this offset from the start of the message. */
    public MessageReader at(long offset) {
        MessageReader other = new MessageReader(bytes);
        other.skip(offset);
        return other;
    }

    public int remaining() {
        return bytes.length - position;
    }

    public int peek() {
        require(1);
        return bytes[position] & 0xFF;
    }

    public int uint8() {
        return (int) unsigned(1);
    }

    public int uint16() {
        return (int) unsigned(2);
    }

    public int int32() {
        return (int) unsigned(4);
    }

    public long uint32() {
        return unsigned(4);
    }

    /** An integer of up to 8 bytes. */
    public long unsigned(int width) {
        require(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (bytes[position++] & 0xFFL) << (8 * i);
        }
        return value;
    }

    public byte[] bytes(long count) {
        int start = position;
        skip(count);
        return Arrays.copyOfRange(bytes, start, position);
    }

    public byte[] rest() {
        return bytes(remaining());
    }

    public String text(int characters) {
        return utf16(bytes(2L * characters));
    }

    public void skip(long count) {
        require(count);
        position += (int) count;
    }

    private void require(long count) {
        if (count < 0 || count > remaining()) {
            throw malformed("the message ends unexpectedly");
        }
    }
}
