package io.lakeport.execution.duckdb;

import io.lakeport.execution.duckdb.driver.DriverInternals;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.VariantText;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Reads one of DuckDB's vectors in place. It must come from an expression that {@link #readable} wrote. */
final class DuckVector implements ColumnVector {
    private static final int WIDE = 16;
    private static final int LONGEST_INLINE_STRING = 12;
    private static final long FIRST_MICROSECOND = -Ticks.EPOCH / Ticks.PER_MICROSECOND;
    private static final long LAST_MICROSECOND = (Ticks.LAST - Ticks.EPOCH) / Ticks.PER_MICROSECOND;

    private final TsqlType type;
    private final Carrier carrier;
    private final ByteBuffer data;
    private final @Nullable ByteBuffer validity;

    /** @throws io.lakeport.tsql.error.SqlException for a date that T-SQL does not have, before any row has been passed on */
    DuckVector(TsqlType type, DuckDBReadableVector vector) {
        this.type = type;
        carrier = Carrier.of(type);
        data = DriverInternals.data(vector);
        validity = DriverInternals.validity(vector);
        if (carrier == Carrier.DATE || carrier == Carrier.TIMESTAMP) {
            checkYears((int) vector.rowCount());
        }
    }

    /** The expression in exactly the layout that this class reads. The driver refuses blobs, so those go as hex. */
    static String readable(String sql, TsqlType type) {
        return Carrier.of(type) == Carrier.BLOB
                ? "hex(" + sql + ")"
                : "CAST(" + sql + " AS " + Carrier.sqlType(type) + ")";
    }

    @Override
    public boolean isNull(int row) {
        return validity != null && (validity.get(row >>> 3) & (1 << (row & 7))) == 0;
    }

    @Override
    public @Nullable Object valueAt(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (type.family()) {
            case BIT -> Boolean.valueOf(longAt(row) != 0);
            case INTEGER -> Long.valueOf(longAt(row));
            case DECIMAL, MONEY -> decimalAt(row);
            case FLOAT -> Double.valueOf(doubleAt(row));
            case STRING, XML -> textAt(row);
            case BYTES -> bytesAt(row);
            case DATE -> Ticks.toDate(longAt(row));
            case TIME -> Ticks.toTime(longAt(row));
            case DATE_TIME -> Ticks.toDateTime(longAt(row));
            case OFFSET_DATE_TIME -> Carrier.unpack(wideAt(row));
            case GUID -> UUID.fromString(textAt(row));
            case VARIANT -> VariantText.decode(textAt(row));
        };
    }

    @Override
    public long longAt(int row) {
        return switch (carrier) {
            case BOOLEAN, UTINYINT -> data.get(row) & 0xFF;
            case SMALLINT -> data.getShort(row * Short.BYTES);
            case INTEGER -> data.getInt(row * Integer.BYTES);
            case BIGINT, TICKS -> data.getLong(row * Long.BYTES);
            case DECIMAL -> unscaledAt(row);
            case DATE -> data.getInt(row * Integer.BYTES) + Ticks.EPOCH_DAY;
            case TIMESTAMP -> data.getLong(row * Long.BYTES) * Ticks.PER_MICROSECOND + Ticks.EPOCH;
            case FLOAT, DOUBLE, VARCHAR, BLOB, ZONED_TICKS -> throw new IllegalStateException(type + " is no long");
        };
    }

    @Override
    public double doubleAt(int row) {
        return carrier == Carrier.FLOAT ? data.getFloat(row * Float.BYTES) : data.getDouble(row * Double.BYTES);
    }

    @Override
    public byte[] bytesAt(int row) {
        return carrier == Carrier.BLOB ? HexFormat.of().parseHex(textAt(row)) : utf8At(row);
    }

    @Override
    public boolean hasLengths() {
        return carrier == Carrier.VARCHAR || carrier == Carrier.BLOB;
    }

    @Override
    public int lengthAt(int row) {
        return isNull(row) ? 0 : data.getInt(row * WIDE);
    }

    private String textAt(int row) {
        return new String(utf8At(row), StandardCharsets.UTF_8);
    }

    private byte[] utf8At(int row) {
        int length = data.getInt(row * WIDE);
        if (length > LONGEST_INLINE_STRING) {
            return DriverInternals.stringAt(data, row);
        }
        byte[] bytes = new byte[length];
        data.get(row * WIDE + Integer.BYTES, bytes);
        return bytes;
    }

    /** DuckDB keeps a decimal in the smallest integer that holds its precision. */
    private long unscaledAt(int row) {
        if (type.precision() <= 4) {
            return data.getShort(row * Short.BYTES);
        } else if (type.precision() <= 9) {
            return data.getInt(row * Integer.BYTES);
        }
        return data.getLong(row * (type.precision() <= 18 ? Long.BYTES : WIDE));
    }

    private BigDecimal decimalAt(int row) {
        long low = unscaledAt(row);
        boolean fitsLong = type.precision() <= 18 || data.getLong(row * WIDE + Long.BYTES) == low >> 63;
        return fitsLong ? BigDecimal.valueOf(low, type.scale()) : new BigDecimal(wideAt(row), type.scale());
    }

    private BigInteger wideAt(int row) {
        return new BigInteger(ByteBuffer.allocate(WIDE)
                .putLong(data.getLong(row * WIDE + Long.BYTES))
                .putLong(data.getLong(row * WIDE))
                .array());
    }

    private void checkYears(int rows) {
        boolean isDate = carrier == Carrier.DATE;
        long first = isDate ? -Ticks.EPOCH_DAY : FIRST_MICROSECOND;
        long last = isDate ? Ticks.LAST_DAY - Ticks.EPOCH_DAY : LAST_MICROSECOND;
        for (int row = 0; row < rows; row++) {
            long value = isDate ? data.getInt(row * Integer.BYTES) : data.getLong(row * Long.BYTES);
            if ((value < first || value > last) && !isNull(row)) {
                throw DataError.DATE_OUT_OF_RANGE.with(
                        "Delta " + (isDate ? "date" : "timestamp") + " (with a year outside 1 to 9999)",
                        type.kind().sqlName());
            }
        }
    }
}
