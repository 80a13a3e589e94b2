package io.lakeport.session.frame;

import io.lakeport.bind.scope.Relation;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Finds the {@code char(n)} and {@code varchar(n)} columns of a result whose values take at most n bytes, so that clients
 * are told the catalog's length. Any other is announced with room for n characters of every script.
 */
final class ByteLengths {
    private static final int MOST_STEPS = 200;

    private int steps;

    private ByteLengths() {}

    static List<Column> noted(Relation result) {
        List<Column> columns = new ArrayList<>();
        for (Column column : result.columns()) {
            TsqlType type = column.type();
            boolean fits = type.isString()
                    && !type.isUnicode()
                    && !type.isMax()
                    && new ByteLengths().fits(result.plan(), columns.size());
            columns.add(fits ? new Column(column.name(), type, column.nullable(), true) : column);
        }
        return columns;
    }

    private boolean fits(RelNode node, int column) {
        if (++steps > MOST_STEPS) {
            return false;
        } else if (node instanceof Leaf leaf) {
            return fits(leaf, column);
        } else if (node instanceof Project project) {
            return fits(project.getProjects().get(column), project.getInput());
        } else if (node instanceof Aggregate aggregate) {
            return fits(aggregate, column);
        } else if (node instanceof Join join) {
            int middle = Plans.width(join.getLeft());
            return column < middle ? fits(join.getLeft(), column) : fits(join.getRight(), column - middle);
        }
        boolean keepsColumns = node instanceof Filter
                || node instanceof Sort
                || node instanceof SetOp
                || node instanceof Barrier
                || node instanceof Windowed;
        return keepsColumns
                && node.getInputs().stream().allMatch(input -> column < Plans.width(input) && fits(input, column));
    }

    /** Delta scans hold their strings to a length in bytes. */
    private static boolean fits(Leaf leaf, int column) {
        RowSource source = leaf.source();
        if (PlanTypes.columns(leaf.getRowType()).get(column).isUnicode()) {
            return false;
        } else if (source instanceof RowSource.Known known) {
            return known.rows().stream().allMatch(row -> row.get(column).fitsInBytes());
        }
        return source instanceof RowSource.Delta || source instanceof RowSource.Changes;
    }

    private boolean fits(Aggregate aggregate, int column) {
        if (column < aggregate.getGroupCount()) {
            return fits(aggregate.getInput(), aggregate.getGroupSet().nth(column));
        }
        AggregateCall call = aggregate.getAggCallList().get(column - aggregate.getGroupCount());
        // Those that ignore repeats give one of their values.
        return AggregateOperator.of(call).kind().ignoresRepeats()
                && fits(aggregate.getInput(), call.getArgList().get(0));
    }

    private boolean fits(RexNode value, RelNode input) {
        if (value instanceof RexInputRef column) {
            return fits(input, column.getIndex());
        }
        if (++steps > MOST_STEPS || !(value instanceof RexCall call)) {
            return false;
        }
        if (PlanOperator.of(call).orElse(null) instanceof Operation.Constant constant) {
            return !(constant.value().content() instanceof String text)
                    || text.chars().allMatch(unit -> unit < 0x80);
        }
        return switch (PlanOperator.kindOf(call)) {
            // Numbers and dates are written in ASCII.
            case CONVERT ->
                type(call.getOperands().get(0)).isNumber()
                        || type(call.getOperands().get(0)).isTemporal();
            case WIDEN, CASE, COALESCE, CONCAT ->
                call.getOperands().stream().allMatch(operand -> !type(operand).isString() || fits(operand, input));
            default -> false;
        };
    }

    private static TsqlType type(RexNode value) {
        return PlanTypes.tsql(value.getType());
    }
}
