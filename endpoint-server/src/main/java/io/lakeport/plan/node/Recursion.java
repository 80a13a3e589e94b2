package io.lakeport.plan.node;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** The left input's rows, then the right input's, over and over, until it gives none. */
public final class Recursion extends BiRel {
    private final int recursion;

    public Recursion(int recursion, RelNode anchor, RelNode step) {
        super(anchor.getCluster(), anchor.getTraitSet(), anchor, step);
        this.recursion = recursion;
    }

    public int recursion() {
        return recursion;
    }

    @Override
    protected RelDataType deriveRowType() {
        return left.getRowType();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Recursion(recursion, inputs.get(0), inputs.get(1));
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("recursion", recursion);
    }
}
