package io.lakeport.execution;

import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.rewrite.DrivingTable;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Totals by day first, where all that an aggregate groups by is computed from one date, as a year and a month are.
 * Days are few, so those are computed seldom, and DuckDB groups fastest by a single stored column.
 */
final class DaysFirst {
    private DaysFirst() {}

    static Optional<RelNode> apply(Aggregate aggregate) {
        if (!(aggregate.getInput() instanceof Project project)
                || DrivingTable.of(project).isEmpty()) {
            return Optional.empty();
        }
        // Distinct values would be keys of the partial phase too, and could be many for each day.
        return TwoPhaseAggregate.of(aggregate)
                .filter(phases -> phases.keys().size() == aggregate.getGroupCount())
                .flatMap(phases -> {
                    List<RexNode> keys = project.getProjects().subList(0, aggregate.getGroupCount());
                    return onlyDate(keys, project.getInput()).map(date -> byDay(phases, project, keys, date));
                });
    }

    private static Optional<Expr> onlyDate(List<RexNode> keys, RelNode input) {
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(keys, null);
        boolean areComputed = keys.stream()
                .allMatch(key ->
                        !(key instanceof RexInputRef) && RexUtil.isDeterministic(key) && !Plans.hasSubQuery(key));
        return areComputed && used.cardinality() == 1
                ? Optional.of(Plans.columns(input).get(used.nth(0)))
                        .filter(column -> column.type().is(TypeKind.DATE))
                : Optional.empty();
    }

    private static RelNode byDay(TwoPhaseAggregate phases, Project project, List<RexNode> keys, Expr date) {
        // The date leads, as only such an aggregate can be split again for partial results and batches.
        List<Expr> withDate = new ArrayList<>(List.of(date));
        project.getProjects().forEach(column -> withDate.add(Expr.of(column)));
        List<AggregateCall> calls = phases.partials().stream()
                .map(call -> call.withArgList(
                        call.getArgList().stream().map(column -> column + 1).toList()))
                .toList();
        RelNode days =
                Plans.aggregate(Plans.project(project.getInput(), withDate), 1, List.of(ImmutableBitSet.of(0)), calls);

        List<Expr> totals = Plans.columns(days);
        RexNode day = totals.remove(0).node();
        List<Expr> columns = new ArrayList<>();
        RexShuttle ofDay = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return day;
            }
        };
        keys.forEach(key -> columns.add(Expr.of(key.accept(ofDay))));
        columns.addAll(totals);
        return phases.finished(List.of(Plans.project(days, columns)));
    }
}
