package io.lakeport.plan.operators;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.RowFunction;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.ConversionRules;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.Ticks;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * T-SQL's operators on numbers, strings and {@code datetime}.
 *
 * @param overflowsToNull whether a number that overflows is NULL, and no error
 */
public record Arithmetic(Casts casts, boolean overflowsToNull) {
    private static final long DATETIME_ZERO = Ticks.of(LocalDateTime.of(1900, 1, 1, 0, 0));

    public Arithmetic(Casts casts) {
        this(casts, false);
    }

    public Expr apply(Operator operator, Expr left, Expr right) {
        TsqlType type = CommonType.of(left.type(), right.type());
        if (operator.isBitwise()) {
            return bitwise(operator, left, right, type);
        }
        return switch (type.family()) {
            case INTEGER -> integer(operator, left, right, type.is(TypeKind.NULL) ? TsqlType.INT : type);
            case DECIMAL -> DecimalArithmetic.apply(operator, exact(left, right), exact(right, left), overflowsToNull);
            case MONEY ->
                DecimalArithmetic.money(
                        operator, casts.implicit(left, type), casts.implicit(right, type), overflowsToNull);
            case FLOAT -> approximate(operator, left, right, type);
            case STRING, BYTES -> concatenate(operator, left, right, type);
            case DATE_TIME, DATE, TIME, OFFSET_DATE_TIME -> temporal(operator, left, right, type);
            case BIT, GUID, XML, VARIANT -> throw refusal(operator, left, right);
        };
    }

    public Expr negate(Expr operand) {
        TsqlType type = operand.type();
        if (!type.isNumber()) {
            throw TypeError.INVALID_OPERAND.with(type.kind().sqlName(), "minus");
        } else if (type.isInteger()) {
            TsqlType signed = type.is(TypeKind.TINYINT) ? TsqlType.SMALLINT : type;
            return apply(
                    Operator.SUBTRACT,
                    casts.implicit(Expr.integer(0), signed.is(TypeKind.NULL) ? TsqlType.INT : signed),
                    operand);
        }
        return Expr.java(
                "negate",
                type,
                List.of(operand),
                "-{0}",
                row -> row.get(0) instanceof BigDecimal exact ? exact.negate() : (Object) (-row.real(0)));
    }

    public Expr complement(Expr operand) {
        TsqlType type = operand.type().is(TypeKind.NULL) ? TsqlType.INT : operand.type();
        if (!type.isInteger() && !type.is(TypeKind.BIT)) {
            throw TypeError.INVALID_OPERAND.with(type.kind().sqlName(), "'~'");
        }
        return Expr.sql(type, type.is(TypeKind.BIT) ? "NOT {0}" : "~{0}", operand);
    }

    private Expr integer(Operator operator, Expr left, Expr right, TsqlType type) {
        List<Expr> operands = List.of(casts.implicit(left, type), casts.implicit(right, type));
        RowFunction exact = row -> {
            if (row.anyIsNull()) {
                return null;
            }
            BigInteger result =
                    operator.apply(row.decimal(0), row.decimal(1), 0).toBigInteger();
            boolean fits = type.is(TypeKind.TINYINT)
                    ? result.signum() >= 0 && result.bitLength() <= Byte.SIZE
                    : result.bitLength() < bits(type);
            if (!fits) {
                throw DataError.ARITHMETIC_OVERFLOW.with("expression", type);
            }
            return result.longValue();
        };
        String symbol = operator == Operator.DIVIDE ? "//" : operator.symbol();
        if (overflowsToNull && operator != Operator.MODULO) {
            return orNull(
                    type,
                    operands,
                    exact,
                    "TRY_CAST(CAST({0} AS HUGEINT) " + symbol + " {1} AS " + Carrier.sqlType(type) + ")");
        }

        // DuckDB overflows on the remainder of a type's lowest number by -1.
        String template =
                operator == Operator.MODULO ? "{0} % CASE {1} WHEN -1 THEN 1 ELSE {1} END" : "{0} " + symbol + " {1}";
        return Expr.fold(type, operands, exact)
                .orElseGet(() -> Expr.sql(type, template, operands).as(operator.kind()));
    }

    /** It has no kind, so that no other engine computes it by its own rules. */
    private static Expr orNull(TsqlType type, List<Expr> operands, RowFunction exact, String template) {
        return Expr.fold(type, operands, Casts.tolerant(exact)).orElseGet(() -> Expr.sql(type, template, operands));
    }

    private static int bits(TsqlType type) {
        return switch (type.kind()) {
            case SMALLINT -> Short.SIZE;
            case INT -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    /** An operand of decimal arithmetic as a decimal. What is no exact number takes the other operand's type. */
    private Expr exact(Expr operand, Expr other) {
        TsqlType type = operand.type();
        boolean hasDigits = !type.is(TypeKind.NULL) && (type.isExactNumber() || type.is(TypeKind.BIT));
        return casts.implicit(operand, hasDigits ? CommonType.asDecimal(operand) : other.type());
    }

    private Expr approximate(Operator operator, Expr left, Expr right, TsqlType type) {
        if (operator == Operator.MODULO) {
            throw refusal(operator, left, right);
        }
        List<Expr> operands = List.of(casts.implicit(left, type), casts.implicit(right, type));
        RowFunction exact = row -> {
            if (row.anyIsNull()) {
                return null;
            }
            double result = operator.apply(row.real(0), row.real(1));
            result = type.is(TypeKind.REAL) ? (float) result : result;
            if (Double.isInfinite(result) && Double.isFinite(row.real(0)) && Double.isFinite(row.real(1))) {
                throw DataError.ARITHMETIC_OVERFLOW.with("expression", type);
            }
            return result;
        };
        String sql = "{0} " + operator.symbol() + " {1}";
        if (overflowsToNull) {
            return orNull(
                    type,
                    operands,
                    exact,
                    "CASE WHEN isfinite(" + sql + ") OR NOT (isfinite({0}) AND isfinite({1})) THEN " + sql + " END");
        }
        return Expr.fold(type, operands, exact)
                .orElseGet(() -> Expr.sql(type, sql, operands).as(operator.kind()));
    }

    private Expr concatenate(Operator operator, Expr left, Expr right, TsqlType common) {
        if (operator != Operator.ADD || isBytesBesideString(left, right) || isBytesBesideString(right, left)) {
            throw refusal(operator, left, right);
        }
        TsqlType unbounded = common.withKind(CommonType.varying(common)).withLength(TsqlType.MAX);
        List<Expr> operands = List.of(casts.implicit(left, unbounded), casts.implicit(right, unbounded));
        int length = Math.max(left.type().length(), 1) + Math.max(right.type().length(), 1);
        boolean overflows = !common.isMax() && length > common.lengthLimit();
        TsqlType type = common.isMax() || overflows ? unbounded : common.withLength(length);
        Expr joined = (common.isString()
                        ? Expr.fold(type, operands, row -> row.anyIsNull() ? null : row.text(0) + row.text(1))
                        : Optional.<Expr>empty())
                .orElseGet(() -> Expr.sql(type, "{0} || {1}", operands).as(OperationKind.CONCAT));
        return overflows ? casts.explicit(joined, unbounded.withLength(common.lengthLimit())) : joined;
    }

    private static boolean isBytesBesideString(Expr one, Expr other) {
        return one.type().isBytes() && other.type().isString();
    }

    /** The old date types are numbers of days, and add as such. */
    private Expr temporal(Operator operator, Expr left, Expr right, TsqlType type) {
        boolean isLegacy = type.is(TypeKind.DATETIME) || type.is(TypeKind.SMALLDATETIME);
        if (isLegacy && (isModern(left) || isModern(right))) {
            throw refusal(operator, left, right);
        }
        TsqlType other = left.type().isTemporal() ? right.type() : left.type();
        if (other.isNumber() && (!isLegacy || operator == Operator.MULTIPLY || operator == Operator.DIVIDE)) {
            // Only numbers take this operator, so the error says that the date does not become one.
            ConversionRules.checkImplicit(type, other);
        }
        List<Expr> operands = List.of(casts.implicit(left, type), casts.implicit(right, type));
        if (!isLegacy || (operator != Operator.ADD && operator != Operator.SUBTRACT)) {
            throw refusal(operator, left, right);
        }
        int sign = operator == Operator.ADD ? 1 : -1;
        // Whole days need no rounding.
        String moved = "{0} " + operator.symbol() + " ({1} - TIMESTAMP '1900-01-01')";
        String sql = type.is(TypeKind.DATETIME)
                ? NativeCasts.when(
                        "CAST({1} AS DATE) = {1} AND " + moved + " BETWEEN DATE '1753-01-01' AND DATE '9999-12-31'",
                        moved)
                : Operation.Java.CALL;
        return Expr.java(operator.name(), type, operands, sql, row -> {
            long ticks = Ticks.of((LocalDateTime) row.get(0))
                    + sign * (Ticks.of((LocalDateTime) row.get(1)) - DATETIME_ZERO);
            try {
                return Conversions.convert(
                        Ticks.toDateTime(ticks), TsqlType.datetime2(7), type, ConversionOptions.DEFAULT);
            } catch (SqlException outOfRange) {
                throw DataError.ARITHMETIC_OVERFLOW.with("expression", type);
            }
        });
    }

    private static boolean isModern(Expr operand) {
        return operand.type().is(TypeKind.DATE) || operand.type().is(TypeKind.TIME);
    }

    private Expr bitwise(Operator operator, Expr left, Expr right, TsqlType common) {
        if (common.family() != Family.INTEGER && common.family() != Family.BIT) {
            throw refusal(operator, left, right);
        }
        TsqlType type = common.is(TypeKind.NULL) ? TsqlType.INT : common;
        TsqlType working = type.is(TypeKind.BIT) ? TsqlType.INT : type;
        String template = operator == Operator.BITWISE_XOR ? "xor({0}, {1})" : "{0} " + operator.symbol() + " {1}";
        return Expr.sql(
                type,
                template,
                casts.implicit(casts.implicit(left, type), working),
                casts.implicit(casts.implicit(right, type), working));
    }

    private static SqlException refusal(Operator operator, Expr left, Expr right) {
        String first = left.type().kind().sqlName();
        String second = right.type().kind().sqlName();
        return first.equals(second) && !operator.isBitwise() && operator != Operator.MODULO
                ? TypeError.INVALID_OPERAND.with(first, operator.description())
                : TypeError.INCOMPATIBLE_OPERANDS.with(first, second, operator.description());
    }
}
