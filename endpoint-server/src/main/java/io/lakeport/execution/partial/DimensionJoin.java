package io.lakeport.execution.partial;

import com.google.common.collect.Lists;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A query's join to a dimension, which a {@link DenormalizedRollup} makes needless.
 *
 * @param steps from the join down to the dimension's table
 * @param others the join's conditions besides that on the key
 */
record DimensionJoin(DrivingTable.Step step, Dimension dimension, List<RelNode> steps, List<RexNode> others) {
    /**
     * Without the join, the dimension's expressions no longer meet its rows that have no facts, so none may be able to fail. An
     * outer join also needs NULL for the keys that are not found, which only plain columns are sure to give.
     */
    boolean canBeLeftOut(List<DrivingTable.Step> path) {
        // DuckDB would move the conditions above the join onto those rows too.
        if (!path.subList(0, path.indexOf(step) + 1).stream()
                .map(DrivingTable.Step::node)
                .allMatch(DimensionJoin::hasSafeCondition)) {
            return false;
        } else if (join().getJoinType() != JoinRelType.INNER) {
            return others.isEmpty()
                    && steps.stream()
                            .allMatch(node -> node instanceof Project project
                                    && project.getProjects().stream().allMatch(RexInputRef.class::isInstance));
        }
        return steps.stream()
                .allMatch(node -> node instanceof Project project
                        ? project.getProjects().stream().allMatch(DimensionJoin::cannotFail)
                        : node instanceof Filter && hasSafeCondition(node));
    }

    /**
     * What {@link DrivingTable.Step#over} gives, without the join.
     *
     * @param fromEnd how many columns from the end of the rows those of {@link Dimension#withAttributes} begin
     */
    RelNode over(RelNode rows, int added, int fromEnd, ImmutableBitSet attributes) {
        List<Expr> given = Plans.columns(rows);
        int found = given.size() - fromEnd;
        List<Expr> columns = new ArrayList<>();
        for (TsqlType type : dimension.types()) {
            int attribute = attributes.indexOf(columns.size());
            columns.add(attribute < 0 ? Rollup.absent(type) : given.get(found + 1 + attribute));
        }
        columns.addAll(given);
        RelNode matched = join().getJoinType() == JoinRelType.INNER ? Plans.filter(rows, given.get(found)) : rows;
        RelNode joined = Plans.replay(Lists.reverse(steps), Plans.project(matched, columns), given.size());
        if (step.input() == 0) {
            List<Expr> ordered = Plans.columns(joined);
            Collections.rotate(ordered.subList(0, ordered.size() - added), given.size() - added);
            joined = Plans.project(joined, ordered);
        }
        return others.isEmpty()
                ? joined
                : Plans.filter(joined, Logic.and(others.stream().map(Expr::of).toList()));
    }

    private Join join() {
        return (Join) step.node();
    }

    private static boolean hasSafeCondition(RelNode node) {
        return node instanceof Join join
                ? cannotFail(join.getCondition())
                : !(node instanceof Filter filter) || cannotFail(filter.getCondition());
    }

    private static boolean cannotFail(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return true;
        }
        boolean isSafe = PlanOperator.of(call)
                .map(operation -> operation instanceof Operation.Constant
                        || operation instanceof Operation.Comparison
                        || operation instanceof Operation.IsNull
                        || operation instanceof Operation.InList
                        || operation.kind().is(OperationKind.Property.LOSSLESS)
                        || operation.kind() == OperationKind.FOLD_CASE)
                // The others are AND, OR and NOT.
                .orElse(true);
        return isSafe && call.getOperands().stream().allMatch(DimensionJoin::cannotFail);
    }
}
