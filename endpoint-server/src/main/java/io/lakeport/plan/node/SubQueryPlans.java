package io.lakeport.plan.node;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Reaches the plans of sub-queries, which are parts of expressions and no inputs of a node. */
public final class SubQueryPlans extends RexShuttle {
    private final Function<Operation.SubQuery, RelNode> rule;

    private SubQueryPlans(Function<Operation.SubQuery, RelNode> rule) {
        this.rule = rule;
    }

    /** The projection or filter with what the rule gives for each of its own sub-queries. Any other node stays. */
    public static RelNode replace(RelNode node, Function<Operation.SubQuery, RelNode> rule) {
        return node instanceof Project || node instanceof Filter ? node.accept(new SubQueryPlans(rule)) : node;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public RexNode visitCall(RexCall call) {
        RexCall inner = (RexCall) super.visitCall(call);
        if (PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query) {
            RelNode plan = rule.apply(query);
            if (plan != query.plan()) {
                return Expr.call(
                                new Operation.SubQuery(query.sql(), plan, query.parameters()),
                                PlanTypes.tsql(call.getType()),
                                inner.getOperands().stream().map(Expr::of).toList())
                        .node();
            }
        }
        return inner;
    }
}
