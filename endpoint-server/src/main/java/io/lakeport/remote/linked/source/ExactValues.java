package io.lakeport.remote.linked.source;

import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what a driver gives into values of a column's T-SQL type, with nothing rounded or cut. */
public final class ExactValues {
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIME_LENGTH = "00:00:00".length();
    private static final int LAST_YEAR = 9999;

    /** For each scale, the nanoseconds of its last digit. */
    private static final int[] NANOS = {1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100};

    private ExactValues() {}

    /** Null if the type has no such value. */
    public static @Nullable Object of(Object raw, TsqlType type) {
        try {
            return switch (type.family()) {
                case BIT -> raw instanceof Boolean ? raw : bit(decimal(raw).longValueExact());
                case INTEGER -> integer(raw, type);
                case DECIMAL, MONEY -> scaled(decimal(raw), type);
                case FLOAT -> raw instanceof Number number ? real(number, type) : null;
                case STRING -> raw instanceof String || raw instanceof Number ? text(raw.toString(), type) : null;
                case BYTES ->
                    raw instanceof byte[] bytes && (type.isMax() || bytes.length <= type.length()) ? raw : null;
                case DATE -> inRange(raw instanceof LocalDate date ? date : date(raw.toString()));
                case TIME -> time(raw instanceof LocalTime time ? time : time(raw.toString()), type);
                case DATE_TIME -> moment(raw instanceof LocalDateTime moment ? moment : moment(raw.toString()), type);
                case OFFSET_DATE_TIME ->
                    zoned(raw instanceof OffsetDateTime zoned ? zoned : OffsetDateTime.parse(raw.toString()), type);
                case GUID -> UUID.fromString(raw.toString());
                case XML, VARIANT -> null;
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | SqlException e) {
            return null;
        }
    }

    private static @Nullable Boolean bit(long number) {
        return (number == 0 || number == 1) ? Boolean.valueOf(number == 1) : null;
    }

    private static @Nullable Long integer(Object raw, TsqlType type) {
        long number = raw instanceof String text
                ? Long.parseLong(text)
                : (raw instanceof Long || raw instanceof Integer)
                        ? ((Number) raw).longValue()
                        : decimal(raw).longValueExact();
        boolean fits = switch (type.kind()) {
            case TINYINT -> number == (number & 0xFF);
            case SMALLINT -> number == (short) number;
            case INT -> number == (int) number;
            default -> true;
        };
        return fits ? Long.valueOf(number) : null;
    }

    /** A float counts as the shortest decimal that stands for it. */
    private static BigDecimal decimal(Object raw) {
        return raw instanceof BigDecimal decimal ? decimal : new BigDecimal(raw.toString());
    }

    private static @Nullable BigDecimal scaled(BigDecimal number, TsqlType type) {
        BigDecimal exact = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        boolean fits = type.is(TypeKind.DECIMAL)
                ? exact.precision() <= type.precision()
                : exact.unscaledValue().bitLength() < (type.is(TypeKind.MONEY) ? Long.SIZE : Integer.SIZE);
        return fits ? exact : null;
    }

    private static @Nullable Double real(Number raw, TsqlType type) {
        double number = raw.doubleValue();
        boolean isExact = raw instanceof Double
                || raw instanceof Float
                || BigDecimal.valueOf(number).compareTo(decimal(raw)) == 0;
        return isExact && (type.is(TypeKind.FLOAT) || Double.compare((float) number, number) == 0)
                ? Double.valueOf(number)
                : null;
    }

    private static @Nullable String text(String text, TsqlType type) {
        // Half a surrogate pair has no UTF-8 form.
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
                    return null;
                }
                break;
            }
        }
        boolean fits = type.isMax()
                || text.length() <= type.length()
                || (!type.isUnicode() && text.codePointCount(0, text.length()) <= type.length());
        return fits ? text : null;
    }

    private static @Nullable LocalDate inRange(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= LAST_YEAR ? date : null;
    }

    private static @Nullable LocalTime time(LocalTime time, TsqlType type) {
        return time.toNanoOfDay() % NANOS[type.scale()] == 0 ? time : null;
    }

    private static @Nullable Object moment(LocalDateTime moment, TsqlType type) {
        if (type.is(TypeKind.DATETIME)) {
            // Drivers give its 1/300 second to the nearest millisecond.
            return Conversions.convert(moment, TsqlType.datetime2(7), type, ConversionOptions.DEFAULT);
        }
        return inRange(moment.toLocalDate()) == null || time(moment.toLocalTime(), type) == null ? null : moment;
    }

    private static @Nullable OffsetDateTime zoned(OffsetDateTime zoned, TsqlType type) {
        return moment(zoned.toLocalDateTime(), type) != null
                        && zoned.getOffset().getTotalSeconds() % 60 == 0
                ? zoned
                : null;
    }

    /** The usual forms are taken apart by hand, as Java's parser would be the slowest step of a scan. */
    private static LocalDate date(String text) {
        return text.length() == DATE_LENGTH && text.charAt(4) == '-' && text.charAt(7) == '-'
                ? LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10))
                : LocalDate.parse(text);
    }

    private static LocalTime time(String text) {
        return text.length() == TIME_LENGTH && text.charAt(2) == ':' && text.charAt(5) == ':'
                ? LocalTime.of(number(text, 0, 2), number(text, 3, 5), number(text, 6, 8))
                : LocalTime.parse(text);
    }

    private static LocalDateTime moment(String text) {
        return text.length() > DATE_LENGTH && (text.charAt(DATE_LENGTH) == ' ' || text.charAt(DATE_LENGTH) == 'T')
                ? date(text.substring(0, DATE_LENGTH)).atTime(time(text.substring(DATE_LENGTH + 1)))
                : date(text).atStartOfDay();
    }

    private static int number(String text, int start, int end) {
        return Integer.parseInt(text, start, end, 10);
    }
}
