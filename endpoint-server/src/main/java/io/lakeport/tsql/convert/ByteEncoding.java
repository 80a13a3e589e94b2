package io.lakeport.tsql.convert;

import io.lakeport.tsql.collation.CodePage;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** Converts to {@code binary} and {@code varbinary}, in the layouts that SQL Server shows. */
final class ByteEncoding {
    static final int DATE_BYTES = 3;

    private ByteEncoding() {}

    static byte[] encode(Object value, TsqlType from, TsqlType to, int style) {
        byte[] bytes = bytes(value, from, to, style);
        if (to.isMax() || bytes.length == to.length() || (bytes.length < to.length() && !to.isFixedLength())) {
            return bytes;
        }
        boolean newerTemporal = from.isTemporal() && !ConversionRules.countsDays(from);
        if (newerTemporal && bytes.length > to.length()) {
            throw DataError.TRUNCATED.with();
        }
        if (newerTemporal || from.isString() || from.isBytes() || from.is(TypeKind.UNIQUEIDENTIFIER)) {
            return Arrays.copyOf(bytes, to.length());
        }
        // Numbers are cut and padded on the left.
        byte[] aligned = new byte[to.length()];
        int kept = Math.min(bytes.length, aligned.length);
        System.arraycopy(bytes, bytes.length - kept, aligned, aligned.length - kept, kept);
        return aligned;
    }

    /** The size of the types that are one big-endian number. */
    static int size(TsqlType type) {
        return switch (type.kind()) {
            case BIT, TINYINT -> 1;
            case SMALLINT -> 2;
            case BIGINT, MONEY, FLOAT, DATETIME -> 8;
            default -> 4;
        };
    }

    static int timeSize(int scale) {
        return scale <= 2 ? 3 : scale <= 4 ? 4 : 5;
    }

    private static byte[] bytes(Object value, TsqlType from, TsqlType to, int style) {
        return switch (from.family()) {
            case BYTES -> (byte[]) value;
            case STRING -> text((String) value, from, to, style);
            case BIT -> bigEndian((Boolean) value ? 1 : 0, from);
            case INTEGER -> bigEndian((Long) value, from);
            case MONEY -> bigEndian(((BigDecimal) value).movePointRight(4).longValue(), from);
            case FLOAT ->
                bigEndian(
                        from.is(TypeKind.REAL)
                                ? Float.floatToIntBits(((Double) value).floatValue())
                                : Double.doubleToLongBits((Double) value),
                        from);
            case DECIMAL -> decimal((BigDecimal) value, from);
            case DATE, TIME, DATE_TIME, OFFSET_DATE_TIME -> temporal(Moment.of(value, from), from);
            case GUID -> Guids.toBytes((UUID) value);
            case XML, VARIANT -> throw new IllegalArgumentException(from + " has a conversion of its own");
        };
    }

    private static byte[] text(String text, TsqlType from, TsqlType to, int style) {
        if (style == 0) {
            return CodePage.bytes(text, from);
        }
        if (style != 1 && style != 2) {
            throw DataError.UNSUPPORTED_STYLE.with(
                    style, from.kind().sqlName(), to.kind().sqlName());
        }
        boolean prefixed = style == 1 && text.regionMatches(true, 0, "0x", 0, 2);
        String digits = (prefixed ? text.substring(2) : text).stripTrailing();
        if ((style == 1 && !prefixed && !text.isEmpty())
                || digits.length() % 2 != 0
                || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw DataError.CANNOT_CONVERT.with(from.kind().sqlName(), "varbinary");
        }
        return HexFormat.of().parseHex(digits);
    }

    /** Precision, scale, a zero and the sign, then the digits as little-endian words of four bytes. */
    private static byte[] decimal(BigDecimal number, TsqlType type) {
        BigInteger magnitude = number.setScale(type.scale(), RoundingMode.HALF_UP)
                .unscaledValue()
                .abs();
        int words = Math.max(1, (magnitude.bitLength() + Integer.SIZE - 1) / Integer.SIZE);
        ByteBuffer out = ByteBuffer.allocate(4 + 4 * words).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) type.precision()).put((byte) type.scale()).put((byte) 0).put((byte)
                (number.signum() < 0 ? 0 : 1));
        for (int word = 0; word < words; word++) {
            out.putInt(magnitude.shiftRight(word * Integer.SIZE).intValue());
        }
        return out.array();
    }

    /** The newer types hold their scale, time, date and offset, each little-endian, as far as they have them. */
    private static byte[] temporal(Moment moment, TsqlType type) {
        long days = moment.day() - Moment.DAY_1900;
        if (type.is(TypeKind.DATETIME)) {
            return bigEndian((days << 32) | moment.beats(), type);
        }
        if (type.is(TypeKind.SMALLDATETIME)) {
            return bigEndian((days << 16) | (moment.timeOfDay() / Ticks.PER_MINUTE), type);
        }
        ByteBuffer out = ByteBuffer.allocate(16);
        if (!type.is(TypeKind.DATE)) {
            out.put((byte) type.scale());
            littleEndian(out, moment.inUtc().timeOfDay() / Moment.unit(type.scale()), timeSize(type.scale()));
        }
        if (!type.is(TypeKind.TIME)) {
            littleEndian(out, moment.inUtc().day(), DATE_BYTES);
        }
        if (type.is(TypeKind.DATETIMEOFFSET)) {
            littleEndian(out, moment.offset(), Short.BYTES);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private static byte[] bigEndian(long number, TsqlType type) {
        return Arrays.copyOfRange(
                ByteBuffer.allocate(Long.BYTES).putLong(number).array(), Long.BYTES - size(type), Long.BYTES);
    }

    private static void littleEndian(ByteBuffer out, long number, int size) {
        for (int i = 0; i < size; i++) {
            out.put((byte) (number >> (i * Byte.SIZE)));
        }
    }
}
