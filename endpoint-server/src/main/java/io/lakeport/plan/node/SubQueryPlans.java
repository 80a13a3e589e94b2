package io.lakeport.plan.node;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import java.util.IdentityHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Reaches the plans of subqueries, which are parts of expressions and no inputs of a node. */
public final class SubQueryPlans extends RexShuttle {
    private final Function<Operation.SubQuery, RelNode> rule;

    private SubQueryPlans(Function<Operation.SubQuery, RelNode> rule) {
        this.rule = rule;
    }

    /** The node with what the rule gives for each of its own subqueries. */
    public static RelNode replace(RelNode node, Function<Operation.SubQuery, RelNode> rule) {
        return node.accept(new SubQueryPlans(rule));
    }

    /** Applies the rule to the plan of each subquery, innermost first, and then to the whole. */
    public static RelNode inEachQuery(RelNode plan, UnaryOperator<RelNode> rule) {
        return rule.apply(inSubQueries(plan, rule, new IdentityHashMap<>()));
    }

    /** @param done so that a CTE costs one visit, however often it is used */
    private static RelNode inSubQueries(
            RelNode node, UnaryOperator<RelNode> rule, IdentityHashMap<RelNode, RelNode> done) {
        RelNode result = done.get(node);
        if (result == null) {
            result = replace(
                    Plans.mapInputs(node, input -> inSubQueries(input, rule, done)),
                    query -> rule.apply(inSubQueries(query.plan(), rule, done)));
            done.put(node, result);
        }
        return result;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public RexNode visitCall(RexCall call) {
        RexCall inner = (RexCall) super.visitCall(call);
        if (PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query) {
            RelNode plan = rule.apply(query);
            if (plan != query.plan()) {
                return Expr.call(
                                new Operation.SubQuery(query.form(), plan, query.parameters()),
                                PlanTypes.tsql(call.getType()),
                                inner.getOperands().stream().map(Expr::of).toList())
                        .node();
            }
        }
        return inner;
    }
}
