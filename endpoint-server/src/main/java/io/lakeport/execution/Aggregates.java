package io.lakeport.execution;

import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.SubQueryPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** Finds the aggregates of a plan that depend on no outer row, so that each can be computed by itself. */
final class Aggregates {
    /** Past this many nodes the rest of a plan stays as it is. */
    private static final int MOST_VISITS = 2000;

    private final Function<Aggregate, Optional<RelNode>> rule;
    private int visits;

    private Aggregates(Function<Aggregate, Optional<RelNode>> rule) {
        this.rule = rule;
    }

    /** Puts what the rule gives in place of each, innermost first. Security predicates are left alone. */
    static RelNode replace(RelNode plan, Function<Aggregate, Optional<RelNode>> rule) {
        return new Aggregates(rule).visit(plan);
    }

    private RelNode visit(RelNode node) {
        if (++visits > MOST_VISITS || node instanceof Barrier || node instanceof Recursion) {
            return node;
        }
        List<RelNode> inputs = new ArrayList<>(node.getInputs());
        for (int i = 0; i < (node instanceof LateralJoin ? 1 : inputs.size()); i++) {
            inputs.set(i, visit(inputs.get(i)));
        }
        RelNode rebuilt = inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
        if (rebuilt instanceof Aggregate aggregate) {
            return rule.apply(aggregate).orElse(aggregate);
        }
        return SubQueryPlans.replace(
                rebuilt, query -> query.parameters().isEmpty() ? visit(query.plan()) : query.plan());
    }
}
