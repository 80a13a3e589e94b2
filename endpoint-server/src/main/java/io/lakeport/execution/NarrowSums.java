package io.lakeport.execution;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.rewrite.ColumnLineage;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Sums products of decimals in 64 bits where the log's statistics show that they fit. By their types most need 128,
 * which takes twice as long. Should the log lie, DuckDB reports an overflow; it never wraps around.
 */
final class NarrowSums {
    private static final int DIGITS = 18;
    private static final Map<OperationKind, String> SYMBOLS =
            Map.of(OperationKind.ADD, "+", OperationKind.SUBTRACT, "-", OperationKind.MULTIPLY, "*");

    private final RelNode input;

    /** An expression in 64 bits, and a bound on its magnitude. */
    private record Narrow(Expr value, BigDecimal bound) {}

    private NarrowSums(RelNode input) {
        this.input = input;
    }

    static Optional<RelNode> apply(Aggregate aggregate) {
        if (!(aggregate.getInput() instanceof Project project)) {
            return Optional.empty();
        }
        List<Expr> columns =
                new ArrayList<>(project.getProjects().stream().map(Expr::of).toList());
        for (int i = aggregate.getGroupSet().length(); i < columns.size(); i++) {
            Expr wide = columns.get(i);
            if (wide.type().is(TypeKind.DECIMAL) && wide.type().precision() > DIGITS && isOnlySummed(aggregate, i)) {
                columns.set(
                        i,
                        new NarrowSums(project.getInput())
                                .narrow(wide)
                                .map(Narrow::value)
                                .orElse(wide));
            }
        }
        return Expr.nodes(columns).equals(project.getProjects())
                ? Optional.empty()
                : Optional.of(
                        aggregate.copy(aggregate.getTraitSet(), List.of(Plans.project(project.getInput(), columns))));
    }

    private static boolean isOnlySummed(Aggregate aggregate, int column) {
        return aggregate.getAggCallList().stream()
                .filter(call -> call.getArgList().contains(column))
                .map(AggregateOperator::of)
                .allMatch(function -> function.is(AggregateKind.SUM) || function.is(AggregateKind.COUNT));
    }

    private Optional<Narrow> narrow(Expr value) {
        TsqlType type = value.type();
        if (!type.is(TypeKind.DECIMAL) && !type.isInteger()) {
            return Optional.empty();
        } else if (value.node() instanceof RexInputRef column) {
            return ColumnLineage.of(input, column.getIndex())
                    .flatMap(ColumnLineage::magnitude)
                    .flatMap(bound -> operand(value, bound));
        }
        Operation operation = PlanOperator.of(value.node()).orElse(null);
        if (operation instanceof Operation.Constant constant && constant.value().content() instanceof Number number) {
            return operand(value, new BigDecimal(number.toString()).abs());
        } else if (PlanOperator.isLossless(value.node())) {
            return narrow(Expr.of(((RexCall) value.node()).getOperands().get(0)));
        } else if (operation instanceof Operation.Native call
                && type.is(TypeKind.DECIMAL)
                && SYMBOLS.containsKey(call.kind())) {
            // DuckDB computes it alone, so nothing is rounded.
            List<RexNode> operands = ((RexCall) value.node()).getOperands();
            return narrow(Expr.of(operands.get(0)))
                    .flatMap(left -> narrow(Expr.of(operands.get(1)))
                            .flatMap(right -> combine(SYMBOLS.get(call.kind()), left, right)))
                    .filter(result -> fits(result.bound(), type.precision() - type.scale()));
        }
        return Optional.empty();
    }

    private static Optional<Narrow> operand(Expr value, BigDecimal bound) {
        return fitted(
                "{0}", List.of(value), value.type().precision(), value.type().scale(), bound);
    }

    /** The types are those that DuckDB gives such results, so that no cast is needed. */
    private static Optional<Narrow> combine(@Nullable String symbol, Narrow left, Narrow right) {
        String template = "{0} " + symbol + " {1}";
        List<Expr> operands = List.of(left.value(), right.value());
        TsqlType one = left.value().type();
        TsqlType other = right.value().type();
        if ("*".equals(symbol)) {
            return fitted(
                    template,
                    operands,
                    one.precision() + other.precision(),
                    one.scale() + other.scale(),
                    left.bound().multiply(right.bound()));
        }
        int scale = Math.max(one.scale(), other.scale());
        int whole = Math.max(one.precision() - one.scale(), other.precision() - other.scale());
        return fitted(template, operands, whole + scale + 1, scale, left.bound().add(right.bound()));
    }

    private static Optional<Narrow> fitted(
            String template, List<Expr> operands, int precision, int scale, BigDecimal bound) {
        return scale < DIGITS && fits(bound, DIGITS - scale)
                ? Optional.of(new Narrow(
                        Expr.sql(TsqlType.decimal(Math.min(precision, DIGITS), scale), template, operands), bound))
                : Optional.empty();
    }

    private static boolean fits(BigDecimal bound, int wholeDigits) {
        return bound.compareTo(BigDecimal.TEN.pow(wholeDigits)) < 0;
    }
}
