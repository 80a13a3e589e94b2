package io.lakeport.execution.duckdb.driver;

import io.lakeport.plan.ShortNumber;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Gives DuckDB the functions that {@link ShortNumber#template} calls. Its own casts accept forms that T-SQL does not, and
 * checking a text for those costs more than reading it here.
 */
public final class ShortNumbers {
    /** No text that DuckDB holds in a vector itself has enough digits to reach this. */
    private static final long NOT_PLAIN = Long.MIN_VALUE;

    private static final int DIGITS_IN_64_BITS = 18;

    private ShortNumbers() {}

    public static void register(DuckDBConnection connection) throws SQLException {
        register(connection, "short_integer", DuckDBLogicalType.of(DuckDBColumnType.BIGINT), 0);
        for (int scale = 0; scale <= ShortNumber.LARGEST_SCALE; scale++) {
            register(connection, "short_decimal_" + scale, DuckDBLogicalType.decimal(DIGITS_IN_64_BITS, scale), scale);
        }
    }

    private static void register(DuckDBConnection connection, String name, DuckDBLogicalType result, int scale)
            throws SQLException {
        try (result;
                var builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameter(DuckDBColumnType.VARCHAR)
                    .withReturnType(result)
                    .withVectorizedFunction((in, out) -> readAll(in.vector(0), (int) in.rowCount(), scale, out))
                    .register(connection);
        }
    }

    private static void readAll(DuckDBReadableVector in, int rows, int scale, DuckDBWritableVector out) {
        ByteBuffer texts = DriverInternals.data(in);
        ByteBuffer present = DriverInternals.validity(in);
        ByteBuffer numbers = DriverInternals.data(out);
        ByteBuffer valid = DriverInternals.validity(out);
        for (int first = 0; first < rows; first += Long.SIZE) {
            long bits = present == null ? -1 : present.getLong(first / Byte.SIZE);
            for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
                long number = unscaled(texts, row * VectorWriter.WIDE, scale);
                if (number == NOT_PLAIN) {
                    bits &= ~(1L << (row - first));
                } else {
                    numbers.putLong(row * Long.BYTES, number);
                }
            }
            valid.putLong(first / Byte.SIZE, bits);
        }
    }

    /** A string starts with its length. A short one's bytes follow. */
    private static long unscaled(ByteBuffer texts, int string, int scale) {
        int length = texts.getInt(string);
        if (length <= 0 || length > VectorWriter.LONGEST_INLINE_STRING) {
            return NOT_PLAIN;
        }
        int end = string + Integer.BYTES + length;
        boolean isNegative = texts.get(end - length) == '-';
        int start = end - length + (isNegative ? 1 : 0);
        int point = end;
        long number = 0;
        for (int at = start; at < end; at++) {
            int digit = texts.get(at) - '0';
            if (digit >= 0 && digit <= 9) {
                number = number * 10 + digit;
            } else if (digit == '.' - '0' && point == end && at < end - 1) {
                point = at;
            } else {
                return NOT_PLAIN;
            }
        }
        int fraction = point == end ? 0 : end - point - 1;
        if (point == start || fraction > scale || (point > start + 1 && texts.get(start) == '0')) {
            return NOT_PLAIN;
        }
        for (; fraction < scale; fraction++) {
            number *= 10;
        }
        return isNegative ? -number : number;
    }
}
