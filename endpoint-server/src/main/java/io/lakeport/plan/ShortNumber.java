package io.lakeport.plan;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;

/**
 * The fast way from a string to a number. It takes those of up to 12 characters that have no leading zero, space or plus sign,
 * and that the type holds without rounding.
 */
public final class ShortNumber {
    /** With 12 digits before the point, a number of this scale still fits in 64 bits. */
    public static final int LARGEST_SCALE = 6;

    private ShortNumber() {}

    /** @param otherwise the template that converts every other string */
    public static String template(TsqlType to, String otherwise) {
        if (!to.isInteger() && !(to.is(TypeKind.DECIMAL) && to.scale() <= LARGEST_SCALE)) {
            return otherwise;
        }
        String read = to.isInteger() ? "short_integer({0})" : "short_decimal_" + to.scale() + "({0})";
        return "coalesce(TRY_CAST(" + read + " AS " + Carrier.sqlType(to) + "), " + otherwise + ")";
    }
}
