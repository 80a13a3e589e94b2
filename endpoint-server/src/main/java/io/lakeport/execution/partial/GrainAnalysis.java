package io.lakeport.execution.partial;

import io.lakeport.plan.Comparator;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.ColumnUsage;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.plan.rewrite.DrivingTable.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Follows a plan down to its fact table, to find the {@link Grain} that the plan can tell apart. */
final class GrainAnalysis {
    private static final int LARGEST_EXPRESSION = 200;

    private final List<DimensionJoin> joins = new ArrayList<>();
    private Grain found = Grain.NONE;

    private record Match(Dimension dimension, ImmutableBitSet attributes, List<RelNode> steps) {}

    private GrainAnalysis() {}

    /** @param wanted those of the plan's columns whose values matter */
    static GrainAnalysis of(DrivingTable facts, ImmutableBitSet wanted) {
        GrainAnalysis analysis = new GrainAnalysis();
        ImmutableBitSet needed = wanted;
        List<Step> path = facts.path();
        for (int i = 0; i < path.size(); i++) {
            Step step = path.get(i);
            needed = step.node() instanceof Join join
                    ? analysis.cross(join, step.input(), needed, path.subList(i + 1, path.size()))
                    : ColumnUsage.ofInput(step.node(), needed);
        }
        analysis.found = analysis.found.and(new Grain(needed, Map.of()));
        return analysis;
    }

    Grain grain() {
        return found;
    }

    List<DimensionJoin> joins() {
        return joins;
    }

    /** Returns the columns of the fact table's side whose own values matter. */
    private ImmutableBitSet cross(Join join, int side, ImmutableBitSet needed, List<Step> below) {
        List<RexNode> conditions =
                join instanceof LateralJoin ? List.of() : RelOptUtil.conjunctions(join.getCondition());
        for (RexNode condition : conditions) {
            List<RexNode> others = new ArrayList<>(conditions);
            others.remove(condition);
            ImmutableBitSet besides = needed.union(RelOptUtil.InputFinder.bits(others, null));
            if (new Operation.Comparison(Comparator.EQUAL)
                    .equals(PlanOperator.of(condition).orElse(null))) {
                List<RexNode> keys = ((RexCall) condition).getOperands();
                Optional<Match> match = dimension(join, side, keys.get(0), keys.get(1), besides, below)
                        .or(() -> dimension(join, side, keys.get(1), keys.get(0), besides, below));
                if (match.isPresent()) {
                    Dimension dimension = match.get().dimension();
                    found = found.and(new Grain(
                            ImmutableBitSet.of(), Map.of(dimension, match.get().attributes())));
                    joins.add(new DimensionJoin(
                            new Step(join, side), dimension, match.get().steps(), others));
                    return ofSide(join, side, besides);
                }
            }
        }
        return ofSide(join, side, ColumnUsage.ofInput(join, needed));
    }

    /** Empty unless the two are a foreign key and the key of one table, and nothing else reads that key. */
    private static Optional<Match> dimension(
            Join join, int side, RexNode ours, RexNode theirs, ImmutableBitSet besides, List<Step> below) {
        List<Step> steps = new ArrayList<>();
        ImmutableBitSet attributes = ofSide(join, 1 - side, besides);
        RelNode node = join.getInput(1 - side);
        for (; node instanceof Project || node instanceof Filter || node instanceof Barrier; node = node.getInput(0)) {
            steps.add(new Step(node, 0));
            attributes = ColumnUsage.ofInput(node, attributes);
        }
        RexNode foreignKey =
                intoSide(join, side, ours).flatMap(key -> overTable(below, key)).orElse(null);
        RexNode key = intoSide(join, 1 - side, theirs)
                .flatMap(own -> overTable(steps, own))
                .orElse(null);
        if (!(node instanceof Leaf leaf
                        && leaf.source() instanceof RowSource.Delta table
                        && table.snapshot().isWhole())
                || foreignKey == null
                || key == null
                || keyColumn(foreignKey) < 0
                || keyColumn(key) < 0
                || attributes.get(keyColumn(key))) {
            return Optional.empty();
        }
        Dimension dimension = new Dimension(
                keyColumn(foreignKey),
                foreignKey,
                table.snapshot(),
                table.stringLength(),
                PlanTypes.columns(leaf.getRowType()),
                key);
        return Optional.of(
                new Match(dimension, attributes, steps.stream().map(Step::node).toList()));
    }

    /** The column of which the expression is a key to compare by, and so cannot fail; or -1. */
    private static int keyColumn(RexNode key) {
        if (PlanOperator.isLossless(key) || PlanOperator.kindOf(key) == OperationKind.FOLD_CASE) {
            return keyColumn(((RexCall) key).getOperands().get(0));
        }
        return key instanceof RexInputRef column ? column.getIndex() : -1;
    }

    /** A column at the top of a path, as an expression over the table at its end. Empty if it reads any other. */
    static Optional<RexNode> overTable(List<Step> path, int column, Leaf table) {
        return overTable(
                path,
                RexInputRef.of(column, (path.isEmpty() ? table : path.get(0).node()).getRowType()));
    }

    private static Optional<RexNode> overTable(List<Step> path, RexNode expression) {
        Optional<RexNode> result = Optional.of(expression);
        for (Step step : path) {
            if (step.node() instanceof Project project) {
                result = result.map(value -> RelOptUtil.pushPastProject(value, project))
                        .filter(GrainAnalysis::isSmall);
            } else if (step.node() instanceof Join join) {
                result = result.flatMap(value -> intoSide(join, step.input(), value));
            }
        }
        return result.filter(value -> !Plans.hasSubQuery(value));
    }

    /** Nested projections can double an expression at each step. */
    private static boolean isSmall(RexNode expression) {
        return expression.nodeCount() <= LARGEST_EXPRESSION;
    }

    private static Optional<RexNode> intoSide(Join join, int side, RexNode expression) {
        ImmutableBitSet read = RelOptUtil.InputFinder.bits(expression);
        return ofSide(join, side, read).cardinality() == read.cardinality()
                ? Optional.of(RexUtil.shift(expression, side == 0 ? 0 : -Plans.width(join.getLeft())))
                : Optional.empty();
    }

    private static ImmutableBitSet ofSide(Join join, int side, ImmutableBitSet columns) {
        int split = Plans.width(join.getLeft());
        return side == 0
                ? columns.get(0, split)
                : columns.get(split, Plans.width(join)).shift(-split);
    }
}
