package io.lakeport.remote;

import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Finds the source's term for an expression over some columns.
 *
 * @param parameters the terms of the query around a subquery
 * @param evaluator computes an expression that reads no column
 */
record Terms(
        Dialect dialect, List<Optional<Term>> columns, Map<Integer, Term> parameters, Function<Expr, Value> evaluator) {
    private static final int DEEPEST = 20;

    /** Projections over projections can double a term at each step. */
    private static final int LONGEST = 50_000;

    /** A term that cannot fail. */
    Optional<Term> of(RexNode node) {
        return any(node).filter(term -> !term.mayFail());
    }

    Optional<Term> any(RexNode node) {
        return dialect instanceof ComputingDialect computing ? computed(node, computing, 0) : column(node);
    }

    /** The value of an expression that is the same for all rows. */
    Optional<Value> constant(RexNode node) {
        Expr value = Expr.of(node);
        if (!value.isClosed(false) || !RexUtil.isDeterministic(node)) {
            return Optional.empty();
        }
        try {
            return Optional.of(evaluator.apply(value));
        } catch (SqlException e) {
            // The query raises it again, if a row gets that far.
            return Optional.empty();
        }
    }

    /** The call itself is never taken for a constant, which a window function over constants is not. */
    Optional<Term> call(RexCall call, ComputingDialect computing, int depth) {
        List<Term> operands = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            Optional<Term> term = computed(operand, computing, depth + 1);
            if (term.isEmpty()) {
                return term;
            }
            operands.add(term.get());
        }
        return computing.compute(call, operands).filter(term -> term.sql().length() <= LONGEST);
    }

    private Optional<Term> computed(RexNode node, ComputingDialect computing, int depth) {
        if (node instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        } else if (node instanceof RexDynamicParam parameter) {
            return Optional.ofNullable(parameters.get(parameter.getIndex()));
        } else if (!(node instanceof RexCall call) || depth > DEEPEST) {
            return Optional.empty();
        } else {
            return Expr.of(call).isClosed(false)
                    ? constant(call).flatMap(computing::constant)
                    : call(call, computing, depth);
        }
    }

    /** A column, also under conversions that keep how its values compare. The term's type may be the narrower one. */
    private Optional<Term> column(RexNode node) {
        if (node instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        }
        return PlanOperator.isLossless(node)
                ? column(((RexCall) node).getOperands().get(0))
                        .filter(term -> standsFor(term.type(), PlanTypes.tsql(node.getType())))
                : Optional.empty();
    }

    /** Some steps only give a value's carrier another type, which means nothing to a source. */
    private static boolean standsFor(TsqlType held, TsqlType wanted) {
        if (held.is(TypeKind.DATETIME)) {
            return wanted.equals(held);
        }
        return held.family() == wanted.family()
                || (held.isExactNumber() && wanted.isExactNumber())
                || (held.is(TypeKind.DATE) && wanted.is(TypeKind.DATETIME2));
    }
}
