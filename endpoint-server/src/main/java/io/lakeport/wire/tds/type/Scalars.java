package io.lakeport.wire.tds.type;

import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import java.time.LocalDate;

/** The sizes and units of the types whose values have one size (MS-TDS 2.2.5.5.1). */
final class Scalars {
    /** {@code datetime} and {@code smalldatetime} count their days from here. */
    static final long DAY_OF_1900 = Ticks.days(LocalDate.of(1900, 1, 1));
    /** {@code datetime} counts in 300ths of a second. */
    static final long DATETIME_STEPS_PER_DAY = 300L * 86_400;

    static final int DATE_BYTES = 3;
    static final int MAX_DECIMAL_BYTES = 17;

    private static final long[] TICKS_PER_UNIT = {10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

    private Scalars() {}

    static int size(TsqlType type) {
        return switch (type.kind()) {
            case BIT, TINYINT -> 1;
            case SMALLINT -> 2;
            case NULL, INT, REAL, SMALLMONEY, SMALLDATETIME -> 4;
            case BIGINT, FLOAT, MONEY, DATETIME -> 8;
            case DECIMAL -> type.precision() <= 9 ? 5 : type.precision() <= 19 ? 9 : type.precision() <= 28 ? 13 : 17;
            case UNIQUEIDENTIFIER -> 16;
            case DATE -> DATE_BYTES;
            case TIME -> timeBytes(type.scale());
            case DATETIME2 -> timeBytes(type.scale()) + DATE_BYTES;
            case DATETIMEOFFSET -> timeBytes(type.scale()) + DATE_BYTES + 2;
            case BINARY, VARBINARY, CHAR, VARCHAR, NCHAR, NVARCHAR, XML, SQL_VARIANT ->
                throw new IllegalArgumentException(type + " has no one size");
        };
    }

    static int timeBytes(int scale) {
        return scale <= 2 ? 3 : scale <= 4 ? 4 : 5;
    }

    static long ticksPerUnit(int scale) {
        return TICKS_PER_UNIT[scale];
    }

    /** A GUID's first three groups are little-endian. */
    static long swapGuidGroups(long high) {
        return high >>> 32 | (high & 0xFFFF0000L) << 16 | high << 48;
    }

    static long unswapGuidGroups(long wire) {
        return wire << 32 | (wire >>> 16 & 0xFFFF0000L) | wire >>> 48;
    }
}
