package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** A {@code uniqueidentifier} as text and as bytes. */
final class Guids {
    static final int BYTES = 16;
    private static final int LENGTH = 36;

    private Guids() {}

    /** Braces are allowed, and whatever follows the last digit is ignored. */
    static UUID parse(String text) {
        int start = text.startsWith("{") && text.startsWith("}", LENGTH + 1) ? 1 : 0;
        if (text.length() < LENGTH) {
            throw DataError.NOT_A_GUID.with();
        }
        for (int i = 0; i < LENGTH; i++) {
            char c = text.charAt(start + i);
            boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
            if (dash ? c != '-' : !HexFormat.isHexDigit(c)) {
                throw DataError.NOT_A_GUID.with();
            }
        }
        return UUID.fromString(text.substring(start, start + LENGTH));
    }

    static String format(UUID guid, TsqlType to) {
        String text = guid.toString().toUpperCase(Locale.ROOT);
        if (Strings.isTooLong(text, to)) {
            throw to.isUnicode() ? NumberConversions.overflow("expression", to) : DataError.NO_ROOM_FOR_GUID.with();
        }
        return text;
    }

    /** The first three groups are little-endian. */
    static byte[] toBytes(UUID guid) {
        long high = guid.getMostSignificantBits();
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) (high >>> 32))
                .putShort((short) (high >>> 16))
                .putShort((short) high)
                .order(ByteOrder.BIG_ENDIAN)
                .putLong(guid.getLeastSignificantBits())
                .array();
    }

    static UUID fromBytes(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(bytes, BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        long high = ((long) in.getInt() << 32) | ((in.getShort() & 0xFFFFL) << 16) | (in.getShort() & 0xFFFFL);
        return new UUID(high, in.order(ByteOrder.BIG_ENDIAN).getLong());
    }
}
