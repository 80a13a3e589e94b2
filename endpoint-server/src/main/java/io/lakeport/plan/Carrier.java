package io.lakeport.plan;

import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** The DuckDB type that holds each T-SQL type's values. */
public enum Carrier {
    BOOLEAN,
    UTINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** Decimals and money. */
    DECIMAL,
    FLOAT,
    DOUBLE,
    /** Strings; a {@code uniqueidentifier} in upper case; a {@code sql_variant} as {@link VariantText}. */
    VARCHAR,
    BLOB,
    DATE,
    /** A date and time of at most six fractional digits. */
    TIMESTAMP,
    /** A {@code BIGINT} of {@link Ticks}, for {@code time} and {@code datetime2(7)}: no DuckDB type spans these. */
    TICKS,
    /** A {@code HUGEINT}: the UTC ticks times 4096, plus the offset in minutes, plus 2048. */
    ZONED_TICKS;

    private static final int OFFSET_BITS = 12;
    private static final int OFFSET_BIAS = 2048;
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    public static Carrier of(TsqlType type) {
        return switch (type.kind()) {
            case BIT -> BOOLEAN;
            case TINYINT -> UTINYINT;
            case SMALLINT -> SMALLINT;
            case NULL, INT -> INTEGER;
            case BIGINT -> BIGINT;
            case DECIMAL, MONEY, SMALLMONEY -> DECIMAL;
            case REAL -> FLOAT;
            case FLOAT -> DOUBLE;
            case CHAR, VARCHAR, NCHAR, NVARCHAR, UNIQUEIDENTIFIER, XML, SQL_VARIANT -> VARCHAR;
            case BINARY, VARBINARY -> BLOB;
            case DATE -> DATE;
            case SMALLDATETIME, DATETIME -> TIMESTAMP;
            case DATETIME2 -> type.scale() < 7 ? TIMESTAMP : TICKS;
            case TIME -> TICKS;
            case DATETIMEOFFSET -> ZONED_TICKS;
        };
    }

    /** The type's name in DuckDB's SQL. */
    public static String sqlType(TsqlType type) {
        Carrier carrier = of(type);
        return switch (carrier) {
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case TICKS -> "BIGINT";
            case ZONED_TICKS -> "HUGEINT";
            default -> carrier.name();
        };
    }

    /** Text that DuckDB casts to exactly this value's carrier. */
    public static String text(TsqlType type, Object value) {
        return switch (type.family()) {
            case BIT, INTEGER, FLOAT, STRING, XML -> value.toString();
            case DECIMAL, MONEY -> ((BigDecimal) value).toPlainString();
            case BYTES -> HexFormat.of().withPrefix("\\x").formatHex((byte[]) value);
            case DATE -> ((LocalDate) value).toString();
            case TIME -> String.valueOf(Ticks.of((LocalTime) value));
            case DATE_TIME ->
                type.is(TypeKind.DATETIME2) && type.scale() == 7
                        ? String.valueOf(Ticks.of((LocalDateTime) value))
                        : MICROSECONDS.format((LocalDateTime) value);
            case OFFSET_DATE_TIME -> pack((OffsetDateTime) value).toString();
            case GUID -> value.toString().toUpperCase(Locale.ROOT);
            case VARIANT -> VariantText.encode((Value) value);
        };
    }

    public static BigInteger pack(OffsetDateTime moment) {
        int minutes = moment.getOffset().getTotalSeconds() / 60;
        long utc = Ticks.of(moment.toLocalDateTime()) - minutes * Ticks.PER_MINUTE;
        return BigInteger.valueOf(utc).shiftLeft(OFFSET_BITS).add(BigInteger.valueOf((long) minutes + OFFSET_BIAS));
    }

    public static OffsetDateTime unpack(BigInteger packed) {
        int minutes = (packed.intValue() & ((1 << OFFSET_BITS) - 1)) - OFFSET_BIAS;
        long local = packed.shiftRight(OFFSET_BITS).longValue() + minutes * Ticks.PER_MINUTE;
        return OffsetDateTime.of(Ticks.toDateTime(local), ZoneOffset.ofTotalSeconds(minutes * 60));
    }
}
