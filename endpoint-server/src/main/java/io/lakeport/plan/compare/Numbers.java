package io.lakeport.plan.compare;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads values of any type as exact numbers, so that no conversion can round a difference away. */
final class Numbers {
    /** Room for every float. A text such as 1e999999999 would take hours to subtract from. */
    private static final int MAX_DIGITS = 400;

    private static final Pattern NUMERAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");

    private Numbers() {}

    /** Null for NULL, NaN, an infinity and text that is no number. A float counts as the digits that it prints as. */
    static @Nullable BigDecimal exact(@Nullable Object value, TsqlType type) {
        if (value instanceof Double real) {
            if (!Double.isFinite(real)) {
                return null;
            }
            // Java 17's own printing gives needless digits for some values: 2.0E-3 is right, 2.0E23 is not.
            return new BigDecimal(
                    type.is(TypeKind.REAL)
                            ? NumberOutput.toString(real.floatValue(), true)
                            : NumberOutput.toString(real.doubleValue(), true));
        } else if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof Boolean bit) {
            return bit ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value instanceof String text ? read(text) : (BigDecimal) value;
    }

    static @Nullable BigDecimal read(String text) {
        String numeral = text.strip();
        return numeral.length() <= MAX_DIGITS && NUMERAL.matcher(numeral).matches() ? new BigDecimal(numeral) : null;
    }

    /** The same text for equal numbers. What is no number stays as it is, and so equals no number. */
    static String canonical(Object value, TsqlType type) {
        BigDecimal number = exact(value, type);
        return number == null
                ? Keys.trim(value.toString())
                : number.stripTrailingZeros().toPlainString();
    }
}
