package io.lakeport.bind.expression;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.AnsiOptions;
import io.lakeport.plan.operators.Arithmetic;
import io.lakeport.plan.operators.Casts;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.plan.operators.Comparisons;
import io.lakeport.plan.operators.Operator;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.stream.IntStream;

/** The operators whose meaning changes when one of the ANSI options is off. */
record AnsiOperators(Casts casts, AnsiOptions options) {
    Expr apply(Operator operator, Expr left, Expr right) {
        Arithmetic arithmetic = new Arithmetic(casts, options.forgivesArithmetic());
        if (operator == Operator.ADD
                && !options.concatenatesToNull()
                && CommonType.of(left.type(), right.type()).isString()) {
            Expr joined = arithmetic.apply(operator, orEmpty(left, right.type()), orEmpty(right, left.type()));
            return Logic.choose(
                    Logic.and(List.of(Logic.isNull(left), Logic.isNull(right))),
                    Expr.constant(joined.type(), null),
                    joined);
        } else if ((operator == Operator.DIVIDE || operator == Operator.MODULO)
                && options.forgivesArithmetic()
                && CommonType.of(left.type(), right.type()).isNumber()) {
            Expr divisor = right.type().isString() ? casts.implicit(right, left.type()) : right;
            Expr isZero = new Comparisons(casts).compare(Comparator.EQUAL, divisor, Expr.integer(0));
            return arithmetic.apply(operator, left, Logic.choose(isZero, Expr.constant(divisor.type(), null), divisor));
        }
        return arithmetic.apply(operator, left, right);
    }

    /** Under {@code ANSI_NULLS OFF}, to equal the word NULL, or a variable that holds it, is to be NULL. */
    Expr compare(Comparator comparator, Expression first, Expr left, Expression second, Expr right) {
        Expr usual = new Comparisons(casts).compare(comparator, left, right);
        if (options.nulls() || comparator.needsOrder()) {
            return usual;
        }
        Expr bothAreNull = Logic.and(List.of(Logic.isNull(left), Logic.isNull(right)));
        return Logic.choose(
                Logic.or(List.of(isGivenNull(first, left), isGivenNull(second, right))),
                comparator == Comparator.EQUAL ? bothAreNull : Logic.not(bothAreNull),
                usual);
    }

    Expr in(Condition.InList written, Expr operand, List<Expr> candidates) {
        return options.nulls()
                ? new Comparisons(casts).in(operand, candidates)
                : Logic.or(IntStream.range(0, candidates.size())
                        .mapToObj(i -> compare(
                                Comparator.EQUAL,
                                written.operand(),
                                operand,
                                written.values().get(i),
                                candidates.get(i)))
                        .toList());
    }

    private static Expr isGivenNull(Expression written, Expr value) {
        return written instanceof Expression.Literal || written instanceof Expression.Variable
                ? Logic.isNull(value)
                : Expr.FALSE;
    }

    private static Expr orEmpty(Expr value, TsqlType other) {
        TsqlType type = value.type().is(TypeKind.NULL) ? other.withLength(1) : value.type();
        if (!type.isString()) {
            return value;
        }
        return value.type().is(TypeKind.NULL)
                ? Expr.constant(type, "")
                : Logic.choose(Logic.isNull(value), Expr.constant(type, ""), value);
    }
}
