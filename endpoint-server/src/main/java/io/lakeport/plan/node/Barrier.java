package io.lakeport.plan.node;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/**
 * Stands over a security predicate. Nothing above it is ever computed for a row that the filter removes, so no error can show
 * such a row: no rule crosses it, and DuckDB gets it as a secure view.
 */
public final class Barrier extends SingleRel {
    public Barrier(RelNode filtered) {
        super(filtered.getCluster(), filtered.getTraitSet(), filtered);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Barrier(sole(inputs));
    }
}
