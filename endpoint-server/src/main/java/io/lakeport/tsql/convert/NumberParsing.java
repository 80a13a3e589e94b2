package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers from strings. Each type has its own idea of what a number looks like, and its own errors. */
final class NumberParsing {
    private static final Pattern FLOAT = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eEdD][+-]?\\d++)?");

    /** More digits than this, on either side of the point, cannot change an exact result. */
    private static final int DIGITS_THAT_MATTER = TsqlType.MAX_PRECISION + 1;

    private static final int DIGITS_OF_ANY_LONG = 18;

    private NumberParsing() {}

    static Object parse(String text, TsqlType from, TsqlType to) {
        return switch (to.family()) {
            case BIT -> bit(text, from, to);
            case INTEGER -> integer(text, from, to);
            case DECIMAL -> decimal(Strings.trimSpaces(text), from, to);
            case MONEY -> money(Strings.trimSpaces(text), from, to);
            default -> floating(text, from, to);
        };
    }

    private static boolean bit(String text, TsqlType from, TsqlType to) {
        String trimmed = Strings.trimSpaces(text);
        if (trimmed.equalsIgnoreCase("true") || trimmed.equalsIgnoreCase("false")) {
            return trimmed.equalsIgnoreCase("true");
        }
        return digits(text, from, to).chars().anyMatch(digit -> digit != '0');
    }

    /** An empty string and a lone sign are zero. */
    private static long integer(String text, TsqlType from, TsqlType to) {
        String digits = digits(text, from, to);
        boolean negative = text.indexOf('-') >= 0;
        long number;
        if (digits.length() <= DIGITS_OF_ANY_LONG) {
            number = digits.isEmpty() ? 0 : Long.parseLong(digits) * (negative ? -1 : 1);
        } else {
            BigInteger large =
                    Objects.requireNonNull(unsigned(digits, negative)).toBigInteger();
            if (large.bitLength() >= Long.SIZE) {
                throw integerOverflow(text, from, to);
            }
            number = large.longValue();
        }
        if (!NumberConversions.fits(number, to)) {
            throw integerOverflow(text, from, to);
        }
        return number;
    }

    /** The digits of an integer, without its sign. */
    private static String digits(String text, TsqlType from, TsqlType to) {
        String digits = withoutSign(Strings.trimSpaces(text));
        for (int i = 0; i < digits.length(); i++) {
            if (!Strings.isDigit(digits.charAt(i))) {
                throw to.is(TypeKind.BIGINT)
                        ? cannotConvert(from, to)
                        : DataError.CONVERSION_FAILED.with(from.kind().sqlName(), text, to);
            }
        }
        return digits;
    }

    private static SqlException integerOverflow(String text, TsqlType from, TsqlType to) {
        String source = from.kind().sqlName();
        return switch (to.kind()) {
            case TINYINT -> DataError.STRING_OVERFLOWS_SMALL_INTEGER.with(source, text, "INT1");
            case SMALLINT -> DataError.STRING_OVERFLOWS_SMALL_INTEGER.with(source, text, "INT2");
            case BIGINT -> NumberConversions.overflow("expression", to);
            default -> DataError.STRING_OVERFLOWS_INT.with(source, text);
        };
    }

    private static BigDecimal decimal(String text, TsqlType from, TsqlType to) {
        String digits = withoutSign(text);
        BigDecimal number = digits.isEmpty() || digits.equals(".") ? null : unsigned(digits, text.startsWith("-"));
        if (number == null) {
            throw cannotConvert(from, to);
        }
        return NumberConversions.decimal(number, from, to);
    }

    /** A currency symbol may stand on either side of the sign, and commas anywhere. */
    private static BigDecimal money(String text, TsqlType from, TsqlType to) {
        String signed = withoutCurrency(text);
        String rest = withoutSign(signed);
        String digits = (signed.length() == text.length() ? withoutCurrency(rest) : rest).replace(",", "");
        BigDecimal number = unsigned(digits, signed.startsWith("-"));
        if (number == null) {
            throw (to.is(TypeKind.MONEY) ? DataError.NOT_MONEY : DataError.NOT_SMALLMONEY).with();
        }
        return NumberConversions.money(number, from, to);
    }

    private static double floating(String text, TsqlType from, TsqlType to) {
        String trimmed = Strings.trimSpaces(text);
        if (trimmed.isEmpty()) {
            return 0;
        }
        if (!FLOAT.matcher(trimmed).matches()) {
            throw cannotConvert(from, to);
        }
        double wide = Double.parseDouble(trimmed.replace('d', 'e').replace('D', 'e'));
        double number = to.is(TypeKind.REAL) ? (float) wide : wide;
        if (Double.isInfinite(number)) {
            throw NumberConversions.overflow("expression", to);
        }
        return number;
    }

    /** Reads digits with at most one point, or gives null. A number too long for any type stays too long, if not exact. */
    private static @Nullable BigDecimal unsigned(String text, boolean negative) {
        int point = text.indexOf('.');
        for (int i = 0; i < text.length(); i++) {
            if (i != point && !Strings.isDigit(text.charAt(i))) {
                return null;
            }
        }
        int wholeEnd = point < 0 ? text.length() : point;
        int start = 0;
        while (start < wholeEnd && text.charAt(start) == '0') {
            start++;
        }
        int end = wholeEnd - start > DIGITS_THAT_MATTER
                ? start + DIGITS_THAT_MATTER
                : Math.min(text.length(), wholeEnd + 1 + DIGITS_THAT_MATTER);
        return new BigDecimal((negative ? "-0" : "0") + text.substring(start, end));
    }

    private static String withoutSign(String text) {
        return text.startsWith("-") || text.startsWith("+") ? Strings.trimSpaces(text.substring(1)) : text;
    }

    private static String withoutCurrency(String text) {
        return !text.isEmpty() && Character.getType(text.charAt(0)) == Character.CURRENCY_SYMBOL
                ? Strings.trimSpaces(text.substring(1))
                : text;
    }

    private static SqlException cannotConvert(TsqlType from, TsqlType to) {
        return DataError.CANNOT_CONVERT.with(from.kind().sqlName(), ConversionRules.name(to));
    }
}
