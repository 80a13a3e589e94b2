package io.lakeport.execution.partial;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanOperator;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * An aggregate of a fact table's own columns.
 *
 * @param arguments over the table's columns
 */
record Measure(AggregateKind kind, TsqlType type, List<RexNode> arguments) {
    static final Measure ROWS = new Measure(AggregateKind.COUNT_ROWS, TsqlType.BIGINT, List.of());

    /** Whether it computes something for each row, which can fail. */
    boolean isComputed() {
        return !arguments.stream().allMatch(Measure::isPlain);
    }

    private static boolean isPlain(RexNode value) {
        return PlanOperator.isLossless(value)
                ? isPlain(((RexCall) value).getOperands().get(0))
                : value instanceof RexInputRef || Expr.of(value).value().isPresent();
    }
}
