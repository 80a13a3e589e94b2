package io.lakeport.plan.node;

import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The input's columns, then one for each window function. No rule moves a filter below it. */
public final class Windowed extends SingleRel {
    private final List<RexNode> calls;

    public Windowed(RelNode input, List<RexNode> calls) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.calls = List.copyOf(calls);
    }

    public List<RexNode> calls() {
        return calls;
    }

    @Override
    protected RelDataType deriveRowType() {
        List<TsqlType> types = new ArrayList<>(PlanTypes.columns(input.getRowType()));
        calls.forEach(call -> types.add(PlanTypes.tsql(call.getType())));
        return PlanTypes.row(types);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Windowed(sole(inputs), calls);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("calls", calls);
    }
}
