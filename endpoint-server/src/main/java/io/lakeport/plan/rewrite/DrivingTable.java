package io.lakeport.plan.rewrite;

import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * A Delta table of which each row adds to a plan's rows by itself, so that the plan can be run on its files in parts.
 *
 * @param path the nodes from the plan's root down to the table, each with the input that leads on
 */
public record DrivingTable(List<DrivingTable.Step> path, Leaf leaf, RowSource.Delta source) {
    /** Other tables are read again for each part, which only pays if they are much smaller. */
    private static final int LEAST_LEAD = 4;

    public record Step(RelNode node, int input) {
        /** The node over rows that have more columns at their end than its input has. Those come out last. */
        public RelNode over(RelNode rows, int added) {
            return node instanceof Join join
                    ? joined(join, input, rows, added)
                    : Plans.replay(List.of(node), rows, added);
        }
    }

    public static Optional<DrivingTable> of(RelNode plan) {
        return largest(plan, List.of()).filter(table -> table.rows() >= (rows(plan) - table.rows()) * LEAST_LEAD);
    }

    /** The plan over other rows in the table's place. */
    public RelNode over(RowSource other) {
        RelNode node = leaf.withSource(other);
        for (int i = path.size() - 1; i >= 0; i--) {
            RelNode parent = path.get(i).node();
            List<RelNode> inputs = new ArrayList<>(parent.getInputs());
            inputs.set(path.get(i).input(), node);
            node = parent.copy(parent.getTraitSet(), inputs);
        }
        return node;
    }

    public RelNode over(Snapshot part) {
        return over(new RowSource.Delta(part, source.stringLength()));
    }

    /** The plan over rows that have more columns at their end than the table has. Those come out last. */
    public RelNode over(RelNode rows, int added) {
        RelNode node = rows;
        for (int i = path.size() - 1; i >= 0; i--) {
            node = path.get(i).over(node, added);
        }
        return node;
    }

    private static RelNode joined(Join join, int side, RelNode rows, int added) {
        if (side == 1) {
            return join.copy(join.getTraitSet(), List.of(join.getLeft(), rows));
        }
        int left = Plans.width(join.getLeft());
        RexNode condition = RexUtil.shift(join.getCondition(), left, added);
        RelNode wider = join.copy(join.getTraitSet(), condition, rows, join.getRight(), join.getJoinType(), false);
        List<Expr> columns = Plans.columns(wider);
        Collections.rotate(columns.subList(left, columns.size()), -added);
        return Plans.project(wider, columns);
    }

    private long rows() {
        return source.snapshot().estimatedRowCount();
    }

    private static long rows(RelNode node) {
        return node instanceof Leaf leaf && leaf.source() instanceof RowSource.Delta delta
                ? delta.snapshot().estimatedRowCount()
                : node.getInputs().stream().mapToLong(DrivingTable::rows).sum();
    }

    private static Optional<DrivingTable> largest(RelNode node, List<Step> above) {
        if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Delta delta) {
            return Optional.of(new DrivingTable(above, leaf, delta));
        }
        return IntStream.range(0, node.getInputs().size())
                .filter(input -> isLinearIn(node, input))
                .mapToObj(input -> largest(
                        node.getInput(input),
                        Stream.concat(above.stream(), Stream.of(new Step(node, input)))
                                .toList()))
                .flatMap(Optional::stream)
                .max(Comparator.comparingLong(DrivingTable::rows));
    }

    /** An outer join adds rows for what its other side lacks, which no part can know. */
    private static boolean isLinearIn(RelNode node, int input) {
        if (node instanceof Join join) {
            return input == 0
                    ? !join.getJoinType().generatesNullsOnLeft()
                    : !join.getJoinType().generatesNullsOnRight() && !(join instanceof LateralJoin);
        }
        return node instanceof Project || node instanceof Filter || node instanceof Barrier;
    }
}
