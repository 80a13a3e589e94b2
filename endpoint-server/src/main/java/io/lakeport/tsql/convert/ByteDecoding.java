package io.lakeport.tsql.convert;

import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Converts from {@code binary} and {@code varbinary}: the reverse of {@link ByteEncoding}. */
final class ByteDecoding {
    private static final int MINUTES_PER_DAY = 1440;

    private ByteDecoding() {}

    static Object decode(byte[] bytes, TsqlType from, TsqlType to) {
        return switch (to.family()) {
            case BIT -> number(bytes, to) != 0;
            case INTEGER -> to.is(TypeKind.TINYINT) ? number(bytes, to) & 0xFF : number(bytes, to);
            case MONEY -> BigDecimal.valueOf(number(bytes, to), 4);
            case DECIMAL -> decimal(bytes, from, to);
            case GUID -> Guids.fromBytes(bytes);
            default ->
                (ConversionRules.countsDays(to) ? olderMoment(number(bytes, to), to) : newerMoment(bytes, to))
                        .toValue(from, to);
        };
    }

    static String text(byte[] bytes, TsqlType from, TsqlType to, int style) {
        if (style == 0) {
            return to.isUnicode()
                    ? new String(Arrays.copyOf(bytes, bytes.length + bytes.length % 2), StandardCharsets.UTF_16LE)
                    : CodePage.of(to.collation()).decode(bytes);
        }
        if (style != 1 && style != 2) {
            throw DataError.UNSUPPORTED_STYLE.with(
                    style, from.kind().sqlName(), to.kind().sqlName());
        }
        String hex = (style == 1 ? "0x" : "") + HexFormat.of().withUpperCase().formatHex(bytes);
        return Strings.isTooLong(hex, to) ? hex.substring(0, to.length() / 2 * 2) : hex;
    }

    /** The last bytes, as a signed big-endian number of the type's size. */
    private static long number(byte[] bytes, TsqlType type) {
        int size = ByteEncoding.size(type);
        long number = 0;
        for (int i = Math.max(0, bytes.length - size); i < bytes.length; i++) {
            number = (number << Byte.SIZE) | (bytes[i] & 0xFF);
        }
        int unused = Long.SIZE - size * Byte.SIZE;
        return (number << unused) >> unused;
    }

    private static BigDecimal decimal(byte[] bytes, TsqlType from, TsqlType to) {
        if (bytes.length < 5
                || bytes[0] < 1
                || bytes[0] > TsqlType.MAX_PRECISION
                || bytes[1] < 0
                || bytes[1] > bytes[0]) {
            throw DataError.CANNOT_CONVERT.with(from.kind().sqlName(), "numeric");
        }
        BigInteger magnitude = BigInteger.ZERO;
        for (int i = Math.min(bytes.length, 20) - 1; i >= 4; i--) {
            magnitude = magnitude.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(bytes[i] & 0xFF));
        }
        return NumberConversions.decimal(
                new BigDecimal(bytes[3] == 0 ? magnitude.negate() : magnitude, bytes[1]), from, to);
    }

    private static Moment olderMoment(long number, TsqlType to) {
        boolean small = to.is(TypeKind.SMALLDATETIME);
        long day = Moment.DAY_1900 + (small ? (number >> 16) & 0xFFFF : number >> 32);
        long beats = small ? (number & 0xFFFF) * (Moment.BEATS_PER_DAY / MINUTES_PER_DAY) : number & 0xFFFF_FFFFL;
        if (day < 0 || day > Ticks.LAST_DAY || beats >= Moment.BEATS_PER_DAY) {
            throw DataError.BYTES_NOT_A_DATETIME.with();
        }
        return Moment.ofBeats(day, beats);
    }

    private static Moment newerMoment(byte[] bytes, TsqlType to) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long time = 0;
        if (!to.is(TypeKind.DATE)) {
            int scale = (int) littleEndian(in, 1);
            require(scale <= 7);
            time = littleEndian(in, ByteEncoding.timeSize(scale)) * Moment.unit(scale);
        }
        long day = to.is(TypeKind.TIME) ? Moment.DAY_1900 : littleEndian(in, ByteEncoding.DATE_BYTES);
        int offset = to.is(TypeKind.DATETIMEOFFSET) ? (short) littleEndian(in, Short.BYTES) : 0;
        require(time < Ticks.PER_DAY && day <= Ticks.LAST_DAY && Math.abs(offset) <= Moment.LARGEST_OFFSET);
        return new Moment(day * Ticks.PER_DAY + time + offset * Ticks.PER_MINUTE, offset);
    }

    private static long littleEndian(ByteBuffer in, int size) {
        require(in.remaining() >= size);
        long number = 0;
        for (int i = 0; i < size; i++) {
            number |= (in.get() & 0xFFL) << (i * Byte.SIZE);
        }
        return number;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw DataError.NOT_A_DATE.with();
        }
    }
}
