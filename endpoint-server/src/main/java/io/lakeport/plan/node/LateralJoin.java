package io.lakeport.plan.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** {@code APPLY}: a join whose right side uses values of each left row. */
public final class LateralJoin extends Join {
    private final Map<Integer, RexNode> parameters;

    /** @param parameters for each parameter of the right side, its value over the left side's columns */
    public LateralJoin(
            RelNode left, RelNode right, RexNode condition, JoinRelType type, Map<Integer, RexNode> parameters) {
        super(left.getCluster(), left.getTraitSet(), List.of(), left, right, condition, Set.of(), type);
        this.parameters = parameters;
    }

    public Map<Integer, RexNode> parameters() {
        return parameters;
    }

    @Override
    public Join copy(
            RelTraitSet traits, RexNode condition, RelNode left, RelNode right, JoinRelType type, boolean semiDone) {
        return new LateralJoin(left, right, condition, type, parameters);
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        Map<Integer, RexNode> values = new LinkedHashMap<>(parameters);
        values.replaceAll((parameter, value) -> value.accept(shuttle));
        RexNode rewritten = condition.accept(shuttle);
        return values.equals(parameters) && rewritten.equals(condition)
                ? this
                : new LateralJoin(left, right, rewritten, joinType, values);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("parameters", parameters);
    }
}
