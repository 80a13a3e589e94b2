package io.lakeport.execution;

import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Merges;
import io.lakeport.plan.node.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An aggregate as two: one that can be run on any part of the rows, and one that merges what the parts gave. An
 * aggregate of distinct values has the first step group by those too.
 *
 * @param keys the input columns by which the first step groups
 * @param partials the calls of the first step
 */
record TwoSteps(Aggregate whole, List<Integer> keys, List<AggregateCall> partials) {
    static Optional<TwoSteps> of(Aggregate whole) {
        ImmutableBitSet.Builder keys = whole.getGroupSet().rebuild();
        List<AggregateCall> partials = new ArrayList<>();
        for (AggregateCall call : whole.getAggCallList()) {
            String template = call.getAggregation().getName();
            if (Merges.canMerge(template)) {
                partials.add(Merges.partial(call));
            } else if (Merges.ignoresRepeats(call)) {
                keys.addAll(call.getArgList());
            } else {
                return Optional.empty();
            }
        }
        TwoSteps steps = new TwoSteps(whole, keys.build().asList(), partials);
        boolean keysLead = whole.getGroupSet().equals(ImmutableBitSet.range(whole.getGroupCount()));
        return keysLead && !(steps.keys.isEmpty() && partials.isEmpty()) ? Optional.of(steps) : Optional.empty();
    }

    /** The first step, over rows like those of the aggregate's input. */
    RelNode partial(RelNode rows) {
        return LogicalAggregate.create(rows, List.of(), ImmutableBitSet.of(keys), null, partials);
    }

    /** Several partial results as one. */
    RelNode combined(List<RelNode> parts) {
        List<AggregateCall> calls = IntStream.range(0, partials.size())
                .mapToObj(i -> Merges.of(
                        partials.get(i), PlanTypes.tsql(partials.get(i).getType()), keys.size() + i))
                .toList();
        return parts.size() == 1
                ? parts.get(0)
                : Plans.aggregate(
                        Plans.unionAll(parts), keys.size(), List.of(ImmutableBitSet.range(keys.size())), calls);
    }

    /** The aggregate's own rows, from partial results. */
    RelNode finished(List<RelNode> parts) {
        List<AggregateCall> calls = new ArrayList<>();
        int partial = keys.size();
        for (AggregateCall call : whole.getAggCallList()) {
            calls.add(
                    Merges.canMerge(call.getAggregation().getName())
                            ? Merges.of(call, PlanTypes.tsql(call.getType()), partial++)
                            : call.withArgList(call.getArgList().stream()
                                    .map(keys::indexOf)
                                    .toList()));
        }
        return Plans.aggregate(Plans.unionAll(parts), whole.getGroupCount(), whole.getGroupSets(), calls);
    }
}
