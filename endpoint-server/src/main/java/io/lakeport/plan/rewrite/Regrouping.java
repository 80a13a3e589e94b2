package io.lakeport.plan.rewrite;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Undoes the two phases and the shown strings of a grouping by strings, where they gain nothing. */
final class Regrouping {
    private static final int MANY_KEYS = 3;

    private Regrouping() {}

    static RelNode simplified(Aggregate aggregate) {
        if (!(aggregate.getInput() instanceof Project project)) {
            return aggregate;
        }
        List<RexNode> inputs =
                project.getProjects().stream().map(Regrouping::bare).toList();
        List<RexNode> keys =
                aggregate.getGroupSet().asList().stream().map(inputs::get).toList();
        if (hasGroupsOfOneRow(aggregate, project.getInput(), keys)) {
            return ungrouped(aggregate, project);
        }
        return inOnePhase(aggregate, project).orElseGet(() -> showingKeys(aggregate, inputs, keys));
    }

    /** With several keys the groups are likely many, and merging them all again costs more than trimming each row. */
    private static Optional<RelNode> inOnePhase(Aggregate second, Project between) {
        if (!(between.getInput() instanceof Aggregate first
                && first.getGroupCount() >= MANY_KEYS
                && first.getGroupType() == Aggregate.Group.SIMPLE
                && first.getInput() instanceof Project rows
                && first.getGroupSet().equals(ImmutableBitSet.range(first.getGroupCount()))
                && second.getGroupSets().equals(first.getGroupSets()))) {
            return Optional.empty();
        }
        int keys = first.getGroupCount();
        List<RexNode> trimmed = between.getProjects().subList(0, keys);
        for (int i = 0; i < keys; i++) {
            if (!RelOptUtil.InputFinder.bits(trimmed.get(i)).equals(ImmutableBitSet.of(i))) {
                return Optional.empty();
            }
        }
        // A stored column is trimmed only until it is known to need none, and DuckDB groups it by its dictionary.
        if (IntStream.range(0, keys)
                .noneMatch(i -> PlanOperator.kindOf(trimmed.get(i)) == OperationKind.TRIM
                        && rows.getProjects().get(i) instanceof RexCall)) {
            return Optional.empty();
        }
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : second.getAggCallList()) {
            AggregateFunction function = AggregateOperator.of(call);
            if (call.getArgList().size() != 1
                    || !(between.getProjects().get(call.getArgList().get(0)) instanceof RexInputRef column)) {
                return Optional.empty();
            }
            AggregateCall partial = column.getIndex() < keys
                    ? call.withArgList(List.of(column.getIndex()))
                    : first.getAggCallList().get(column.getIndex() - keys);
            if (column.getIndex() < keys
                    ? !function.ignoresRepeats()
                    : !AggregateOperator.of(partial).merge().equals(Optional.of(function))) {
                return Optional.empty();
            }
            calls.add(Plans.accumulate(
                    AggregateOperator.of(partial),
                    PlanTypes.tsql(call.getType()),
                    partial.getArgList().stream()
                            .map(argument -> keys + argument)
                            .toList()));
        }
        List<Expr> columns = new ArrayList<>(trimmed.stream().map(Expr::of).toList());
        columns.addAll(Plans.columns(rows));
        return Optional.of(Plans.aggregate(Plans.project(rows, columns), keys, second.getGroupSets(), calls));
    }

    /** Whether it is the second phase of a grouping, with the keys of the first. */
    private static boolean hasGroupsOfOneRow(Aggregate aggregate, RelNode below, List<RexNode> keys) {
        return below instanceof Aggregate first
                && first.getGroupCount() > 0
                && first.getGroupType() == Aggregate.Group.SIMPLE
                && aggregate.getGroupType() == Aggregate.Group.SIMPLE
                && keys.containsAll(Expr.nodes(Plans.columns(first).subList(0, first.getGroupCount())))
                && aggregate.getAggCallList().stream()
                        .map(AggregateOperator::of)
                        .allMatch(Regrouping::keepsOneValue);
    }

    private static boolean keepsOneValue(AggregateFunction function) {
        return Stream.of(
                        AggregateKind.SUM,
                        AggregateKind.SUM_OR_ZERO,
                        AggregateKind.MIN,
                        AggregateKind.MAX,
                        AggregateKind.FIRST,
                        AggregateKind.ANY_VALUE)
                .anyMatch(function::is);
    }

    private static RelNode ungrouped(Aggregate aggregate, RelNode rows) {
        List<Expr> input = Plans.columns(rows);
        List<Expr> columns = new ArrayList<>();
        aggregate.getGroupSet().forEach(key -> columns.add(input.get(key)));
        for (AggregateCall call : aggregate.getAggCallList()) {
            String template = AggregateOperator.of(call).is(AggregateKind.SUM_OR_ZERO) ? "coalesce({0}, 0)" : "{0}";
            columns.add(Expr.sql(
                    PlanTypes.tsql(call.getType()),
                    template,
                    input.get(call.getArgList().get(0))));
        }
        return Plans.project(rows, columns);
    }

    /** A key can stand for the string that is shown for its group. Where the key is rolled up, none is shown. */
    private static RelNode showingKeys(Aggregate aggregate, List<RexNode> inputs, List<RexNode> keys) {
        List<Expr> columns = Plans.columns(aggregate);
        int column = keys.size();
        for (AggregateCall call : aggregate.getAggCallList()) {
            int key = AggregateOperator.of(call).is(AggregateKind.FIRST)
                    ? keys.indexOf(inputs.get(call.getArgList().get(0)))
                    : -1;
            if (key >= 0 && isOnlyKeyOfItsString(aggregate, keys, key)) {
                columns.set(column, columns.get(key).retyped(columns.get(column).type()));
            }
            column++;
        }
        return columns.equals(Plans.columns(aggregate)) ? aggregate : Plans.project(aggregate, columns);
    }

    /** Two keys may show one string, as under two collations, and each of them may be rolled up alone. */
    private static boolean isOnlyKeyOfItsString(Aggregate aggregate, List<RexNode> keys, int key) {
        ImmutableBitSet columns = RelOptUtil.InputFinder.bits(keys.get(key));
        return aggregate.getGroupType() == Aggregate.Group.SIMPLE
                || IntStream.range(0, keys.size())
                        .noneMatch(other -> other != key
                                && RelOptUtil.InputFinder.bits(keys.get(other)).contains(columns));
    }

    /** A string under whatever length and collation it was given. */
    private static RexNode bare(RexNode value) {
        return PlanOperator.kindOf(value) == OperationKind.WIDEN
                        && PlanTypes.tsql(value.getType()).isString()
                ? bare(((RexCall) value).getOperands().get(0))
                : value;
    }
}
