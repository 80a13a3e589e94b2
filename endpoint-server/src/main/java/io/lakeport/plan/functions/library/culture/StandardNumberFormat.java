package io.lakeport.plan.functions.library.culture;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** .NET Framework's standard numeric formats: one letter, and perhaps a precision. */
record StandardNumberFormat(Culture.Numbers culture, TsqlType type) {
    private static final Pattern STANDARD = Pattern.compile("([A-Za-z])(\\d\\d?)?");

    /** Null for a format that .NET refuses. */
    @Nullable
    String format(Object value, String format) {
        if (value instanceof Double real && !Double.isFinite(real)) {
            return real.toString();
        }
        Matcher standard = STANDARD.matcher(format.isEmpty() ? "G" : format);
        if (!standard.matches()) {
            return new CustomNumberFormat(culture).format(digits(value, false), format);
        }
        char letter = standard.group(1).charAt(0);
        int precision = standard.group(2) == null ? -1 : Integer.parseInt(standard.group(2));
        int decimals = precision >= 0 ? precision : Character.toUpperCase(letter) == 'C' ? culture.currencyDigits() : 2;
        BigDecimal number = digits(value, false);
        String exponent = Character.isUpperCase(letter) ? "E" : "e";
        return switch (Character.toUpperCase(letter)) {
            case 'F' -> fixed(number, decimals, false);
            case 'N' -> fixed(number, decimals, true);
            case 'P' -> percent(number.movePointRight(2).setScale(decimals, RoundingMode.HALF_UP));
            case 'C' ->
                culture.money()
                        .get(number.setScale(decimals, RoundingMode.HALF_UP).signum() < 0 ? 1 : 0)
                        .replace("#", fixed(number.abs(), decimals, true));
            case 'D' ->
                type.isInteger()
                        ? (number.signum() < 0 ? "-" : "") + padded(number.abs().toPlainString(), precision)
                        : null;
            case 'X' -> value instanceof Long whole ? padded(hexadecimal(whole, letter == 'X'), precision) : null;
            case 'E' ->
                scientific(digits(value, precision >= floatDigits()), precision < 0 ? 6 : precision, exponent, 3);
            case 'G' -> general(digits(value, precision > floatDigits()), precision, exponent);
            case 'R' -> value instanceof Double real ? roundTrip(real) : null;
            default -> null;
        };
    }

    static String padded(String digits, int length) {
        return "0".repeat(Math.max(0, length - digits.length())) + digits;
    }

    /** The power of ten of the first digit. */
    static int magnitude(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private int floatDigits() {
        return type.is(TypeKind.REAL) ? 7 : 15;
    }

    /** A float is rounded to its reliable digits before any format sees it, unless two more are asked for. */
    private BigDecimal digits(Object value, boolean extended) {
        if (value instanceof Double real) {
            return new BigDecimal(real)
                    .round(new MathContext(floatDigits() + (extended ? 2 : 0), RoundingMode.HALF_UP));
        }
        return value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
    }

    private String fixed(BigDecimal number, int decimals, boolean grouped) {
        BigDecimal rounded = number.setScale(decimals, RoundingMode.HALF_UP);
        StringBuilder text = new StringBuilder(rounded.abs().toPlainString().replace('.', culture.point()));
        int whole = text.length() - (decimals == 0 ? 0 : decimals + 1);
        for (int at = whole - 1; grouped && at > 0; at--) {
            if (culture.startsGroup(whole - at)) {
                text.insert(at, culture.group());
            }
        }
        return (rounded.signum() < 0 ? "-" : "") + text;
    }

    private String percent(BigDecimal rounded) {
        return (rounded.signum() < 0 ? "-" : "")
                + culture.percent().replace("#", fixed(rounded.abs(), rounded.scale(), true));
    }

    private String hexadecimal(long number, boolean upper) {
        long bits = type.is(TypeKind.BIGINT) ? number : number & (type.is(TypeKind.INT) ? 0xFFFF_FFFFL : 0xFFFF);
        return upper ? Long.toHexString(bits).toUpperCase(Locale.ROOT) : Long.toHexString(bits);
    }

    private String scientific(BigDecimal number, int decimals, String letter, int exponentDigits) {
        BigDecimal rounded = number.round(new MathContext(decimals + 1, RoundingMode.HALF_UP));
        int exponent = magnitude(rounded);
        return fixed(rounded.scaleByPowerOfTen(-exponent), decimals, false)
                + letter
                + (exponent < 0 ? "-" : "+")
                + padded(String.valueOf(Math.abs(exponent)), exponentDigits);
    }

    private String general(BigDecimal number, int precision, String letter) {
        if (precision <= 0 && type.isExactNumber()) {
            return fixed(number, number.scale(), false);
        }
        int digits = precision <= 0 ? floatDigits() : precision;
        BigDecimal rounded =
                number.round(new MathContext(digits, RoundingMode.HALF_UP)).stripTrailingZeros();
        return magnitude(rounded) >= digits || magnitude(rounded) < -4
                ? scientific(rounded, rounded.precision() - 1, letter, 2)
                : fixed(rounded, Math.max(0, rounded.scale()), false);
    }

    private String roundTrip(double real) {
        BigDecimal brief = digits(real, false);
        boolean enough = (type.is(TypeKind.REAL) ? brief.floatValue() : brief.doubleValue()) == real;
        return general(digits(real, !enough), floatDigits() + (enough ? 0 : 2), "E");
    }
}
