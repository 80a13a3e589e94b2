package io.lakeport.remote.spark;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.remote.Term;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;

/** The arithmetic in which Spark's ANSI mode loses no digit that T-SQL keeps, and fails where T-SQL does. */
record SparkArithmetic(RexCall call, List<Term> operands, TsqlType type) {

    /** Spark keeps this many decimal places of a result that outgrows 38 digits. */
    private static final int KEPT_SCALE = 6;

    Optional<Term> term(OperationKind kind) {
        if (kind == OperationKind.DIVIDE || kind == OperationKind.MODULO) {
            return type.isInteger() && areAll(TsqlType::isInteger)
                    ? apply(kind == OperationKind.DIVIDE ? "DIV" : "%", !dividesByPositiveConstant())
                    : Optional.empty();
        }
        String symbol = kind == OperationKind.ADD ? "+" : kind == OperationKind.SUBTRACT ? "-" : "*";
        if (type.is(TypeKind.FLOAT) && areAll(type::equals)) {
            return apply(symbol, true).map(this::finite);
        }
        return type.isInteger() && areAll(type::equals) ? apply(symbol, true) : decimal(symbol);
    }

    /** Spark's floats overflow to infinity, even in its ANSI mode. A cast of that to an integer fails. */
    private Term finite(Term result) {
        String infinity = "double('inf')";
        String sql = "(CASE WHEN abs(" + result.sql() + ") = " + infinity + " AND greatest(abs("
                + operands.get(0).sql() + "), abs(" + operands.get(1).sql() + ")) < " + infinity + " THEN CAST("
                + result.sql() + " AS TINYINT) ELSE " + result.sql() + " END)";
        return SparkCall.over(operands, sql, type, true);
    }

    private Optional<Term> decimal(String symbol) {
        TsqlType left = operands.get(0).type();
        TsqlType right = operands.get(1).type();
        int scale = symbol.equals("*") ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
        int digits = symbol.equals("*")
                ? left.precision() + right.precision() + 1
                : Math.max(left.precision() - left.scale(), right.precision() - right.scale()) + scale + 1;
        boolean mayOverflow = digits > TsqlType.MAX_PRECISION;
        return areAll(operand -> operand.is(TypeKind.DECIMAL))
                        && type.is(TypeKind.DECIMAL)
                        && type.scale() == scale
                        && (!mayOverflow || scale <= KEPT_SCALE)
                ? apply(symbol, mayOverflow)
                : Optional.empty();
    }

    private boolean dividesByPositiveConstant() {
        return Expr.of(call.getOperands().get(1))
                .value()
                .filter(value -> value.content() instanceof Long divisor && divisor > 0)
                .isPresent();
    }

    private boolean areAll(Predicate<TsqlType> test) {
        return operands.stream().map(Term::type).allMatch(test);
    }

    private Optional<Term> apply(String symbol, boolean mayFail) {
        return SparkValues.cast(
                        operands.get(0).sql() + " " + symbol + " "
                                + operands.get(1).sql(),
                        type)
                .map(sql -> SparkCall.over(operands, sql, type, mayFail));
    }
}
