package io.lakeport.bind.scope;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.TwoPhaseAggregate;
import io.lakeport.plan.operators.Keys;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Groups by strings in two steps: by the values as they are, which DuckDB does at full speed, and then the few groups
 * by what their collation makes of them. Trimming each row's strings instead costs up to half as much again.
 */
final class SplitAggregation {
    private SplitAggregation() {}

    static boolean suits(List<Expr> keys, List<AggregateFunction> aggregates) {
        return keys.stream().anyMatch(key -> key.type().isString())
                && aggregates.stream().allMatch(function -> function.merge().isPresent());
    }

    /**
     * The keys' comparable forms, then the calls' results.
     *
     * @param input starts with the keys, as they are
     */
    static RelNode build(RelNode input, int keys, List<AggregateCall> calls) {
        List<ImmutableBitSet> sets = List.of(ImmutableBitSet.range(keys));
        // The value that is shown for a key is among the keys of the first phase already.
        TwoPhaseAggregate phases = TwoPhaseAggregate.of(
                        (Aggregate) Plans.aggregate(input, keys, sets, calls),
                        call -> !(AggregateOperator.of(call).is(AggregateKind.FIRST)
                                && call.getArgList().get(0) < keys))
                .orElseThrow();
        RelNode exact = phases.partial(input);
        List<Expr> columns = new ArrayList<>(Plans.columns(exact).subList(0, keys).stream()
                .map(Keys::equality)
                .toList());
        columns.addAll(Plans.columns(exact));
        return Plans.aggregate(
                Plans.project(exact, columns), keys, sets, phases.finalCalls(key -> keys + key, 2 * keys));
    }
}
