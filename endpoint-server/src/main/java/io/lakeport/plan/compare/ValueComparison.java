package io.lakeport.plan.compare;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.OperationKind;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Compares one pair of columns that is no key, in a row that holds both. */
record ValueComparison(ColumnPair pair, Equality equality, Tolerance tolerance) {
    boolean isNumeric() {
        return Equality.comparesAsNumbers(pair);
    }

    /** Never unknown. */
    Expr differs() {
        if (!isNumeric()) {
            return Logic.or(equality.parts(pair).stream()
                    .map(ValueComparison::isDistinct)
                    .toList());
        }
        Optional<Expr> distinct = equality.widened(pair).map(ValueComparison::isDistinct);
        boolean hasFloat = pair.either(Equality::isFloat);
        if (distinct.isPresent() && !hasFloat && !tolerance.given()) {
            return distinct.get();
        }
        Tolerance allowed = hasFloat ? tolerance.forFloats() : tolerance;
        TsqlType leftType = pair.left().type();
        TsqlType rightType = pair.right().type();
        Expr beyond = Expr.javaOnNulls("beyond " + allowed, TsqlType.BIT, operands(), row -> {
            if (row.anyIsNull()) {
                return row.isNull(0) != row.isNull(1);
            }
            BigDecimal left = Numbers.exact(row.get(0), leftType);
            BigDecimal right = Numbers.exact(row.get(1), rightType);
            if (left == null || right == null) {
                return !Numbers.canonical(row.get(0), leftType).equals(Numbers.canonical(row.get(1), rightType));
            }
            return !allowed.allows(left, right);
        });
        return distinct.map(unequal -> Logic.choose(unequal, beyond, Expr.FALSE))
                .orElse(beyond);
    }

    /** Left minus right. It is only shown, so it is NULL where its type cannot hold it. */
    Expr difference() {
        if (pair.either(type -> Equality.isFloat(type) || type.isString())) {
            return computed("difference", TsqlType.FLOAT, (left, right) -> finite(left.subtract(right)));
        }
        int scale = Math.max(pair.left().type().scale(), pair.right().type().scale());
        return computed("difference", TsqlType.decimal(TsqlType.MAX_PRECISION, scale), (left, right) -> {
            BigDecimal difference = left.subtract(right).setScale(scale, RoundingMode.UNNECESSARY);
            return difference.precision() > TsqlType.MAX_PRECISION ? null : difference;
        });
    }

    /** Left over right. */
    Expr ratio() {
        return computed(
                "ratio",
                TsqlType.FLOAT,
                (left, right) -> right.signum() == 0 ? null : finite(left.divide(right, MathContext.DECIMAL64)));
    }

    private Expr computed(String name, TsqlType type, BiFunction<BigDecimal, BigDecimal, @Nullable Object> function) {
        TsqlType leftType = pair.left().type();
        TsqlType rightType = pair.right().type();
        return Expr.java("compared " + name, type, operands(), row -> {
            BigDecimal left = Numbers.exact(row.get(0), leftType);
            BigDecimal right = Numbers.exact(row.get(1), rightType);
            return (left == null || right == null) ? null : function.apply(left, right);
        });
    }

    private List<Expr> operands() {
        return List.of(pair.left(), pair.right());
    }

    private static @Nullable Double finite(BigDecimal number) {
        double real = number.doubleValue();
        return Double.isFinite(real) ? real : null;
    }

    private static Expr isDistinct(ColumnPair part) {
        return Expr.sql(TsqlType.BIT, "{0} IS DISTINCT FROM {1}", part.left(), part.right())
                .as(OperationKind.IS_DISTINCT_FROM);
    }
}
