package io.lakeport.plan.rewrite;

import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * DuckDB computes a correlated aggregate for all groups, and joins them afterwards. A sum that overflows must fail only
 * the outer rows that ask for it.
 */
public final class CorrelatedSums {
    private CorrelatedSums() {}

    /** A subquery that selects nothing but such a sum, with a type that holds it. Its caller narrows the value. */
    public static Optional<RelNode> widened(RelNode query) {
        RelNode node = query;
        while (node instanceof Project project
                && Plans.width(project) == 1
                && project.getProjects().get(0) instanceof RexInputRef) {
            node = project.getInput();
        }
        if (!(node instanceof Aggregate total && total.getGroupCount() == 0 && Plans.width(total) == 1)) {
            return Optional.empty();
        }
        AggregateCall call = total.getAggCallList().get(0);
        return AggregateOperator.isNarrowSum(call)
                ? Optional.of(total.copy(
                        total.getTraitSet(),
                        total.getInput(),
                        total.getGroupSet(),
                        total.getGroupSets(),
                        List.of(Plans.accumulate(
                                AggregateOperator.of(call),
                                TsqlType.decimal(
                                        TsqlType.MAX_PRECISION,
                                        PlanTypes.tsql(call.getType()).scale()),
                                call.getArgList()))))
                : Optional.empty();
    }
}
