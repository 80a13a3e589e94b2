package io.lakeport.execution.duckdb;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Windowed;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Avoids a fault of DuckDB 2.0's. If an aggregate's only key comes as a dictionary vector, then as a constant one, and then as
 * the same dictionary again, DuckDB takes the upper half of each group's address from the constant's group. Where those differ,
 * it writes to the wrong memory. A flat vector takes another path.
 */
final class FlatKeys {
    private FlatKeys() {}

    /** The keys that have to be flat. */
    static ImmutableBitSet of(Aggregate aggregate) {
        ImmutableBitSet alone = ImmutableBitSet.union(aggregate.getGroupSets().stream()
                .filter(set -> set.cardinality() == 1)
                .toList());
        return !aggregate.getAggCallList().isEmpty() && mayTurnConstant(aggregate.getInput(), alone)
                ? alone
                : ImmutableBitSet.of();
    }

    /** COALESCE copies its values, and the fence keeps the optimizer from removing it. */
    static String flat(String column) {
        return "coalesce(" + ExpressionEmitter.fenced(column) + ", " + column + ")";
    }

    /** Outer joins, cross joins and the arms of a CASE give a constant vector for some chunks. */
    private static boolean mayTurnConstant(RelNode node, ImmutableBitSet columns) {
        if (columns.isEmpty()) {
            return false;
        } else if (node instanceof Project project) {
            List<RexNode> values = PlanEmitter.list(columns, project.getProjects()::get);
            // An aggregate's rows come in no dictionary.
            return !(project.getInput() instanceof Aggregate)
                    && (values.stream().anyMatch(FlatKeys::hasArms)
                            || mayTurnConstant(project.getInput(), RelOptUtil.InputFinder.bits(values, null)));
        } else if (node instanceof Join join) {
            int split = Plans.width(join.getLeft());
            ImmutableBitSet right = columns.get(split, Plans.width(join)).shift(-split);
            return RelOptUtil.conjunctions(join.getCondition()).stream().noneMatch(FlatKeys::isEquality)
                    || (join.getJoinType().generatesNullsOnLeft() && columns.nth(0) < split)
                    || (join.getJoinType().generatesNullsOnRight() && !right.isEmpty())
                    || mayTurnConstant(join.getLeft(), columns.get(0, split))
                    || mayTurnConstant(join.getRight(), right);
        }
        boolean passesOn =
                node instanceof Filter || node instanceof Barrier || node instanceof Windowed || node instanceof Union;
        return passesOn
                && node.getInputs().stream()
                        .anyMatch(input -> mayTurnConstant(input, columns.get(0, Plans.width(input))));
    }

    private static boolean hasArms(RexNode value) {
        return value instanceof RexCall call
                && (PlanOperator.kindOf(call) == OperationKind.CASE
                        || call.getOperands().stream().anyMatch(FlatKeys::hasArms));
    }

    private static boolean isEquality(RexNode condition) {
        return new Operation.Comparison(Comparator.EQUAL)
                .equals(PlanOperator.of(condition).orElse(null));
    }
}
