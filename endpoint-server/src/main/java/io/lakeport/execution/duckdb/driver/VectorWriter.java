package io.lakeport.execution.duckdb.driver;

import io.lakeport.plan.Carrier;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Writes values straight into one of DuckDB's vectors, as the driver's setters take a lock for each one. The vector
 * holds 64-bit integers, doubles, strings or 128-bit numbers, by the type's carrier.
 */
public final class VectorWriter {
    static final int LONGEST_INLINE_STRING = 12;
    static final int WIDE = 16;

    private final TsqlType type;
    private final Carrier carrier;
    private final DuckDBWritableVector vector;
    private final ByteBuffer data;
    private final ByteBuffer validity;

    /** A 128-bit number, or a short string, which DuckDB keeps in place of a pointer. */
    private record Wide(long low, long high) {}

    public VectorWriter(TsqlType type, DuckDBWritableVector vector) {
        this.type = type;
        this.vector = vector;
        carrier = Carrier.of(type);
        data = DriverInternals.data(vector);
        validity = DriverInternals.validity(vector);
    }

    /** The value as {@link #write} takes it, for any number of rows of any vector of this type. */
    public @Nullable Object encode(@Nullable Object value) {
        return value == null
                ? null
                : switch (carrier) {
                    case DECIMAL ->
                        wide(((BigDecimal) value).setScale(type.scale()).unscaledValue());
                    case FLOAT, DOUBLE -> Double.doubleToRawLongBits((Double) value);
                    case VARCHAR -> text(Carrier.text(type, value));
                    case BLOB -> text(HexFormat.of().formatHex((byte[]) value));
                    case ZONED_TICKS -> wide(Carrier.pack((OffsetDateTime) value));
                    default -> value instanceof Long ? value : (Object) new BoxedVector(List.of(value)).longAt(0);
                };
    }

    public void write(int row, @Nullable Object encoded) {
        int bit = 1 << (row & 7);
        byte bits = validity.get(row >>> 3);
        validity.put(row >>> 3, (byte) (encoded == null ? bits & ~bit : bits | bit));
        if (encoded instanceof Long number) {
            data.putLong(row * Long.BYTES, number);
        } else if (encoded instanceof Wide wide) {
            data.putLong(row * WIDE, wide.low()).putLong(row * WIDE + Long.BYTES, wide.high());
        } else if (encoded instanceof String text) {
            vector.setString(row, text);
        }
    }

    private static Wide wide(BigInteger number) {
        long low = number.longValue();
        return new Wide(
                low,
                number.bitLength() < Long.SIZE
                        ? low >> 63
                        : number.shiftRight(Long.SIZE).longValue());
    }

    private static Object text(String text) {
        byte[] utf8 = text.length() > LONGEST_INLINE_STRING ? null : text.getBytes(StandardCharsets.UTF_8);
        if (utf8 == null || utf8.length > LONGEST_INLINE_STRING) {
            return text;
        }
        ByteBuffer inline = ByteBuffer.allocate(WIDE)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(utf8.length)
                .put(utf8);
        return new Wide(inline.getLong(0), inline.getLong(Long.BYTES));
    }
}
