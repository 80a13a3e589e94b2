package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Writes numbers as strings, in the styles of {@code CONVERT}. A number is never cut to fit. */
final class NumberFormatting {
    private static final int GENERAL_DIGITS = 6;

    private NumberFormatting() {}

    static String format(Object value, TsqlType from, TsqlType to, int style) {
        String text = switch (from.family()) {
            case BIT -> (Boolean) value ? "1" : "0";
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case MONEY -> money((BigDecimal) value, style);
            case FLOAT -> floating((Double) value, from, style);
            default -> value.toString();
        };
        if (!Strings.isTooLong(text, to)) {
            // Money alone is aligned to the right of a fixed length.
            return from.family() == Family.MONEY && to.isFixedLength()
                    ? " ".repeat(to.length() - text.length()) + text
                    : text;
        }
        if (to.isUnicode()) {
            throw NumberConversions.overflow("expression", to);
        }
        return switch (from.kind()) {
            case TINYINT, SMALLINT, INT -> "*";
            case MONEY -> throw DataError.NO_ROOM_FOR_MONEY.with("varchar");
            case SMALLMONEY -> throw DataError.NO_ROOM_FOR_SMALLMONEY.with("varchar");
            case FLOAT, REAL -> throw NumberConversions.floatOverflow((Double) value, to);
            case DECIMAL -> throw NumberConversions.overflow("numeric", to);
            default -> throw NumberConversions.overflow("expression", to);
        };
    }

    private static String money(BigDecimal amount, int style) {
        BigDecimal rounded = amount.setScale(style == 2 || style == 126 ? 4 : 2, RoundingMode.HALF_UP);
        return style == 1 ? String.format(Locale.ROOT, "%,.2f", rounded) : rounded.toPlainString();
    }

    private static String floating(double number, TsqlType from, int style) {
        if (!Double.isFinite(number)) {
            return String.valueOf(number);
        }
        int digits = switch (style) {
            case 1 -> 8;
            case 2 -> 16;
            case 3 -> 17;
            case 126 -> from.is(TypeKind.REAL) ? 8 : 16;
            default -> GENERAL_DIGITS;
        };
        BigDecimal rounded = new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_UP));
        int exponent = rounded.precision() - rounded.scale() - 1;
        BigDecimal mantissa = rounded.scaleByPowerOfTen(-exponent);
        if (digits != GENERAL_DIGITS) {
            return scientific(mantissa.setScale(digits - 1, RoundingMode.UNNECESSARY), exponent);
        }
        return exponent >= -4 && exponent < GENERAL_DIGITS
                ? rounded.stripTrailingZeros().toPlainString()
                : scientific(mantissa.stripTrailingZeros(), exponent);
    }

    private static String scientific(BigDecimal mantissa, int exponent) {
        String digits = String.valueOf(Math.abs(exponent));
        return mantissa.toPlainString() + (exponent < 0 ? "e-" : "e+") + "0".repeat(3 - digits.length()) + digits;
    }
}
