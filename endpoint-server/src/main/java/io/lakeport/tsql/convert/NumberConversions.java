package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;

/** Converts to a number from another number, or from a {@code datetime}. The error for an overflow depends on both types. */
final class NumberConversions {
    private NumberConversions() {}

    static Object convert(Object value, TsqlType from, TsqlType to) {
        return switch (to.family()) {
            case BIT -> approximate(value, from, to) != 0;
            case INTEGER -> integer(value, from, to);
            case DECIMAL -> decimal(exact(value, from, to), from, to);
            case MONEY -> money(exact(value, from, to), from, to);
            default -> floating(value, from, to);
        };
    }

    static BigDecimal exact(Object value, TsqlType from, TsqlType to) {
        return switch (from.family()) {
            case BIT -> (Boolean) value ? BigDecimal.ONE : BigDecimal.ZERO;
            case INTEGER -> BigDecimal.valueOf((Long) value);
            case DECIMAL, MONEY -> (BigDecimal) value;
            case FLOAT -> {
                if (!Double.isFinite((Double) value)) {
                    throw overflow(ConversionRules.name(from), to);
                }
                yield new BigDecimal((Double) value);
            }
            default -> Moment.of(value, from).dayCount();
        };
    }

    static boolean fits(long number, TsqlType integer) {
        return switch (integer.kind()) {
            case TINYINT -> number >= 0 && number <= 255;
            case SMALLINT -> number == (short) number;
            case BIGINT -> true;
            default -> number == (int) number;
        };
    }

    static BigDecimal decimal(BigDecimal number, TsqlType from, TsqlType to) {
        BigDecimal rounded = number.setScale(to.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > to.precision()) {
            throw overflow(ConversionRules.name(from), to);
        }
        return rounded;
    }

    static BigDecimal money(BigDecimal number, TsqlType from, TsqlType to) {
        BigDecimal rounded = number.setScale(4, RoundingMode.HALF_UP);
        boolean small = to.is(TypeKind.SMALLMONEY);
        if (rounded.unscaledValue().bitLength() < (small ? Integer.SIZE : Long.SIZE)) {
            return rounded;
        }
        throw switch (from.kind()) {
            case INT -> DataError.INTEGER_OVERFLOW.with(to, number);
            case MONEY -> DataError.MONEY_OVERFLOW.with(to);
            case FLOAT, REAL -> floatOverflow(number.doubleValue(), to);
            case DECIMAL -> overflow("numeric", to);
            default -> overflow("expression", to);
        };
    }

    static SqlException overflow(String source, TsqlType to) {
        return DataError.ARITHMETIC_OVERFLOW.with(source, ConversionRules.name(to));
    }

    static SqlException floatOverflow(double value, TsqlType to) {
        return DataError.FLOAT_OVERFLOW.with(to.kind().sqlName(), String.format(Locale.ROOT, "%f", value));
    }

    private static long integer(Object value, TsqlType from, TsqlType to) {
        if (value instanceof Long number) {
            if (fits(number, to)) {
                return number;
            }
            throw from.is(TypeKind.BIGINT) ? overflow("expression", to) : DataError.INTEGER_OVERFLOW.with(to, number);
        }
        if (value instanceof Double number) {
            if (number >= -0x1p63 && number < 0x1p63 && fits(number.longValue(), to)) {
                return number.longValue();
            }
            throw to.is(TypeKind.BIGINT) ? overflow("expression", to) : floatOverflow(number, to);
        }
        // Money and datetime are rounded; a decimal is cut.
        BigDecimal number = exact(value, from, to);
        BigInteger whole = number.setScale(0, from.is(TypeKind.DECIMAL) ? RoundingMode.DOWN : RoundingMode.HALF_UP)
                .unscaledValue();
        if (whole.bitLength() < Long.SIZE && fits(whole.longValue(), to)) {
            return whole.longValue();
        }
        if (!from.is(TypeKind.MONEY)) {
            throw overflow("expression", to);
        }
        throw switch (to.kind()) {
            case TINYINT -> floatOverflow(number.doubleValue(), to);
            case SMALLINT -> DataError.INTEGER_OVERFLOW.with(to, number.unscaledValue());
            default -> DataError.MONEY_OVERFLOW.with(to);
        };
    }

    private static double floating(Object value, TsqlType from, TsqlType to) {
        double number = approximate(value, from, to);
        if (!to.is(TypeKind.REAL)) {
            return number;
        }
        float narrow = (float) number;
        if (Float.isInfinite(narrow) && Double.isFinite(number)) {
            throw floatOverflow(number, to);
        }
        return narrow;
    }

    private static double approximate(Object value, TsqlType from, TsqlType to) {
        return value instanceof Number number
                ? number.doubleValue()
                : exact(value, from, to).doubleValue();
    }
}
