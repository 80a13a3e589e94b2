package io.lakeport.plan.operators;

import static io.lakeport.plan.operators.CommonType.wholeDigits;
import static io.lakeport.tsql.types.TsqlType.MAX_PRECISION;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.RowFunction;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.util.List;

/** Arithmetic on decimals, by the rules of Microsoft's "Precision, scale, and length". */
public final class DecimalArithmetic {
    private static final String JAVA = Operation.Java.CALL;
    private static final int LEAST_REDUCED_SCALE = 6;

    /** DuckDB computes in 64 bits up to this many digits, and fails rather than widen. */
    private static final int NARROW_DIGITS = 18;

    /** With less room than this, too few values would take the narrow way. */
    private static final int FEWEST_WHOLE_DIGITS = 7;

    private DecimalArithmetic() {}

    static Expr apply(Operator operator, Expr left, Expr right, boolean overflowsToNull) {
        return compute(operator, left, right, resultType(operator, left.type(), right.type()), overflowsToNull);
    }

    static Expr money(Operator operator, Expr left, Expr right, boolean overflowsToNull) {
        return compute(operator, left, right, left.type(), overflowsToNull);
    }

    /** The quotient of two exact numbers, cut at the type's scale. */
    public static Expr quotient(Expr left, Expr right, TsqlType type) {
        return compute(Operator.DIVIDE, left, right, type, false);
    }

    private static TsqlType resultType(Operator operator, TsqlType left, TsqlType right) {
        int scale = Math.max(left.scale(), right.scale());
        if (operator == Operator.MULTIPLY) {
            return reduced(wholeDigits(left) + wholeDigits(right) + 1, left.scale() + right.scale());
        } else if (operator == Operator.DIVIDE) {
            int digits = Math.max(LEAST_REDUCED_SCALE, left.scale() + right.precision() + 1);
            return reduced(wholeDigits(left) + right.scale(), digits);
        } else if (operator == Operator.MODULO) {
            return TsqlType.decimal(Math.min(wholeDigits(left), wholeDigits(right)) + scale, scale);
        }
        int whole = Math.max(wholeDigits(left), wholeDigits(right));
        return TsqlType.decimal(Math.min(whole + scale + 1, MAX_PRECISION), Math.min(scale, MAX_PRECISION - whole));
    }

    private static TsqlType reduced(int whole, int scale) {
        if (whole + scale <= MAX_PRECISION) {
            return TsqlType.decimal(whole + scale, scale);
        }
        return TsqlType.decimal(MAX_PRECISION, Math.min(scale, Math.max(MAX_PRECISION - whole, LEAST_REDUCED_SCALE)));
    }

    private static Expr compute(Operator operator, Expr left, Expr right, TsqlType type, boolean overflowsToNull) {
        String sql = type.is(TypeKind.DECIMAL)
                ? nativeSql(operator, left.type(), right.type(), type)
                : nativeMoney(operator, left.type(), right.type(), type);
        RowFunction exact = row -> {
            BigDecimal result = operator.apply(row.decimal(0), row.decimal(1), type.scale());
            if (result.precision() > type.precision()) {
                throw DataError.ARITHMETIC_OVERFLOW.with("expression", type.is(TypeKind.DECIMAL) ? "numeric" : type);
            }
            return type.is(TypeKind.DECIMAL)
                    ? result
                    : Conversions.convert(
                            result, TsqlType.decimal(MAX_PRECISION, type.scale()), type, ConversionOptions.DEFAULT);
        };

        List<Expr> operands = List.of(left, right);
        // A decimal of fewer digits has room for every result.
        boolean isFullWidth = type.precision() == MAX_PRECISION;
        if (overflowsToNull && (isFullWidth || !type.is(TypeKind.DECIMAL))) {
            return Expr.java(operator + " or null", type, operands, isFullWidth ? JAVA : sql, Casts.tolerant(exact));
        }
        return Expr.java(operator.name(), type, operands, sql, exact).as(operator.kind());
    }

    /** Java has the results near the end of the range, and so every overflow. */
    private static String nativeMoney(Operator operator, TsqlType left, TsqlType right, TsqlType type) {
        int scale = operator == Operator.MULTIPLY ? left.scale() + right.scale() : type.scale();
        String exact = nativeSql(operator, left, right, TsqlType.decimal(MAX_PRECISION, scale));
        return exact.contains(JAVA)
                ? JAVA
                : "coalesce(TRY_CAST(" + exact + " AS " + Carrier.sqlType(NativeCasts.safeMoney(type)) + "), " + JAVA
                        + ")";
    }

    /** DuckDB's own arithmetic, where it loses no digit that T-SQL keeps. */
    private static String nativeSql(Operator operator, TsqlType left, TsqlType right, TsqlType type) {
        if (operator == Operator.MULTIPLY) {
            if (type.scale() < left.scale() + right.scale()) {
                return JAVA;
            }
            return left.precision() + right.precision() <= NARROW_DIGITS
                    ? "{0} * {1}"
                    : "CAST({0} AS DECIMAL(38," + left.scale() + ")) * {1}";
        } else if (operator == Operator.DIVIDE) {
            return nativeQuotient(left, right, type);
        } else if (type.scale() < Math.max(left.scale(), right.scale())) {
            return JAVA;
        } else if (operator == Operator.MODULO) {
            return "coalesce(TRY_CAST({0} AS %1$s) %% nullif(TRY_CAST({1} AS %1$s), 0), %2$s)"
                    .formatted(Carrier.sqlType(TsqlType.decimal(MAX_PRECISION, type.scale())), JAVA);
        }
        String carrier = Carrier.sqlType(type);
        return "CAST({0} AS " + carrier + ") " + operator.symbol() + " CAST({1} AS " + carrier + ")";
    }

    /** Divides the unscaled values as integers, which cuts the quotient as T-SQL does: in 64 bits where they fit. */
    private static String nativeQuotient(TsqlType left, TsqlType right, TsqlType type) {
        int shift = type.scale() + right.scale() - left.scale();
        if (shift < 0) {
            return JAVA;
        }
        int leftDigits = NARROW_DIGITS - 1 - Math.max(shift, left.scale());
        int rightDigits = NARROW_DIGITS - 1 - right.scale();
        int spare = NARROW_DIGITS - leftDigits;
        boolean fitsWide =
                left.precision() + spare <= MAX_PRECISION && right.precision() + right.scale() < MAX_PRECISION;
        String wide = fitsWide
                ? quotient(
                        unscaled("{0}", left, MAX_PRECISION),
                        unscaled("{1}", right, MAX_PRECISION),
                        shift,
                        type,
                        MAX_PRECISION)
                : JAVA;
        if (type.scale() >= NARROW_DIGITS
                || leftDigits < Math.min(left.precision(), left.scale() + FEWEST_WHOLE_DIGITS)
                || rightDigits < Math.min(right.precision(), right.scale() + FEWEST_WHOLE_DIGITS)) {
            return wide;
        }
        String narrow = quotient(
                unscaled(within("{0}", left, leftDigits), left, NARROW_DIGITS),
                unscaled(within("{1}", right, rightDigits), right, NARROW_DIGITS),
                shift,
                type,
                NARROW_DIGITS);
        return left.precision() <= leftDigits && right.precision() <= rightDigits
                ? narrow
                : "coalesce(CAST(" + narrow + " AS " + Carrier.sqlType(type) + "), " + wide + ")";
    }

    /** The operand, or NULL if it has more digits. */
    private static String within(String operand, TsqlType type, int digits) {
        return type.precision() <= digits
                ? operand
                : "TRY_CAST(" + operand + " AS DECIMAL(" + digits + "," + type.scale() + "))";
    }

    private static String quotient(String left, String right, int shift, TsqlType type, int digits) {
        String unit = BigDecimal.ONE.movePointLeft(type.scale()).toPlainString();
        return "CAST(" + left + " * CAST('1" + "0".repeat(shift) + "' AS " + integer(digits) + ") // " + right
                + " AS DECIMAL(" + digits + ",0)) * CAST('" + unit + "' AS DECIMAL(" + digits + "," + type.scale()
                + "))";
    }

    private static String unscaled(String operand, TsqlType type, int digits) {
        int needed = type.precision() + type.scale() < NARROW_DIGITS ? NARROW_DIGITS : digits;
        String factor = " * CAST('1" + "0".repeat(type.scale()) + "' AS DECIMAL(" + needed + ",0))";
        return "CAST(" + operand + (type.scale() == 0 ? "" : factor) + " AS " + integer(digits) + ")";
    }

    private static String integer(int digits) {
        return digits == NARROW_DIGITS ? "BIGINT" : "HUGEINT";
    }
}
