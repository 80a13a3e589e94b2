package io.lakeport.plan.node;

import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexShuttle;

/** A source of rows that has no input. */
public final class Leaf extends AbstractRelNode {
    private final RowSource source;
    private final String label;

    public Leaf(RelOptCluster cluster, RowSource source, List<TsqlType> types) {
        this(cluster, source, types, "");
    }

    /** @param label what a plan shows for rows that stand in for a table's */
    public Leaf(RelOptCluster cluster, RowSource source, List<TsqlType> types, String label) {
        super(cluster, cluster.traitSet());
        this.source = source;
        this.label = label;
        rowType = PlanTypes.row(types);
    }

    /** Other rows of the same type. */
    public Leaf withSource(RowSource other) {
        return new Leaf(getCluster(), other, PlanTypes.columns(getRowType()), label);
    }

    /** Rewrites the expressions that make the rows, where the source has some. */
    @Override
    public RelNode accept(RexShuttle shuttle) {
        RowSource rewritten;
        if (source instanceof RowSource.Computed computed) {
            rewritten = new RowSource.Computed(
                    computed.rows().stream().map(shuttle::visitList).toList());
        } else if (source instanceof RowSource.Generated generated) {
            rewritten = new RowSource.Generated(shuttle.visitList(generated.columns()));
        } else if (source instanceof RowSource.Series series) {
            rewritten = new RowSource.Series(shuttle.visitList(series.bounds()));
        } else {
            return this;
        }
        return rewritten.equals(source) ? this : withSource(rewritten);
    }

    public String label() {
        return label;
    }

    public RowSource source() {
        return source;
    }

    /** The planner merges nodes that explain alike, and no two leaves are to be merged. */
    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.item("id", id);
    }
}
