package io.lakeport.bind;

import io.lakeport.operators.Keys;
import io.lakeport.plan.Expr;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Merges;
import io.lakeport.plan.node.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Groups by strings in two steps: by the values as they are, which DuckDB does at full speed, and then the few groups
 * by what their collation makes of them. Trimming each row's strings instead costs up to half as much again.
 */
final class SplitAggregation {
    private SplitAggregation() {}

    static boolean suits(List<Expr> keys, List<String> aggregates) {
        return keys.stream().anyMatch(key -> key.type().isString())
                && aggregates.stream().allMatch(Merges::canMerge);
    }

    /**
     * The keys' comparable forms, then the calls' results.
     *
     * @param input starts with the keys, as they are
     */
    static RelNode build(RelNode input, int keys, List<AggregateCall> calls) {
        List<ImmutableBitSet> sets = List.of(ImmutableBitSet.range(keys));
        List<AggregateCall> partials = new ArrayList<>();
        List<AggregateCall> merges = new ArrayList<>();
        for (AggregateCall call : calls) {
            String template = call.getAggregation().getName();
            boolean isKey =
                    template.equals(Merges.ANY_VALUE) && call.getArgList().get(0) < keys;
            int partial = isKey ? call.getArgList().get(0) : keys + partials.size();
            if (!isKey) {
                partials.add(Merges.partial(call));
            }
            merges.add(Merges.of(call, PlanTypes.tsql(call.getType()), keys + partial));
        }
        RelNode exact = Plans.aggregate(input, keys, sets, partials);
        List<Expr> columns = new ArrayList<>(Plans.columns(exact).subList(0, keys).stream()
                .map(Keys::equality)
                .toList());
        columns.addAll(Plans.columns(exact));
        return Plans.aggregate(Plans.project(exact, columns), keys, sets, merges);
    }
}
