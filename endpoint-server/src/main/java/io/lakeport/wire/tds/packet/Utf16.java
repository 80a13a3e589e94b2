package io.lakeport.wire.tds.packet;

import io.netty.buffer.ByteBuf;

/** Writes text in the forms of MS-TDS 2.2.5.2.2. */
public final class Utf16 {
    public static final int MAX_NAME = 0xFF;

    private Utf16() {}

    public static void write(ByteBuf out, String text) {
        for (int i = 0; i < text.length(); i++) {
            out.writeShortLE(text.charAt(i));
        }
    }

    /** B_VARCHAR, which ends after {@link #MAX_NAME} characters. */
    public static void writeName(ByteBuf out, String name) {
        int length = Math.min(name.length(), MAX_NAME);
        write(out.writeByte(length), name.substring(0, length));
    }
}
