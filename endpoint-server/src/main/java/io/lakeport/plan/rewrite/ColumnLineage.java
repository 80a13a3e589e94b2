package io.lakeport.plan.rewrite;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;

/** The column of a Delta table whose values a column of a plan holds unchanged, or NULL in place of some. */
public record ColumnLineage(Snapshot table, int column) {
    public static Optional<ColumnLineage> of(RelNode node, int column) {
        if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Delta delta) {
            return Optional.of(new ColumnLineage(delta.snapshot(), column));
        } else if (node instanceof Project project && project.getProjects().get(column) instanceof RexInputRef input) {
            return of(project.getInput(), input.getIndex());
        } else if (node instanceof Join join) {
            int split = Plans.width(join.getLeft());
            return column < split ? of(join.getLeft(), column) : of(join.getRight(), column - split);
        }
        boolean passesOn =
                node instanceof Filter || node instanceof Barrier || node instanceof Sort || node instanceof Windowed;
        return passesOn && column < Plans.width(node.getInput(0)) ? of(node.getInput(0), column) : Optional.empty();
    }

    public Field field() {
        return table.schema().get(column);
    }

    public Optional<BigDecimal> magnitude() {
        return table.magnitude(column);
    }
}
