package io.lakeport.execution;

import io.lakeport.execution.cache.PlanKey;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** Has an aggregate that stands in a plan more than once, as that of a CTE may, computed only once. */
final class SharedAggregates {
    private SharedAggregates() {}

    static RelNode apply(RelNode plan, Reuse reuse) {
        List<Aggregate> all = new ArrayList<>();
        Aggregates.replace(plan, aggregate -> {
            all.add(aggregate);
            return Optional.empty();
        });
        IdentityHashMap<Aggregate, PlanKey> keys = new IdentityHashMap<>();
        Map<PlanKey, Integer> uses = new HashMap<>();
        for (Aggregate aggregate : all) {
            if (all.stream()
                            .filter(other -> other.getRowType().equals(aggregate.getRowType()))
                            .count()
                    > 1) {
                reuse.key(aggregate).ifPresent(key -> {
                    keys.put(aggregate, key);
                    uses.merge(key, 1, Integer::sum);
                });
            }
        }
        Map<PlanKey, RowSource> shared = new HashMap<>();
        return uses.values().stream().allMatch(count -> count == 1)
                ? plan
                : Aggregates.replace(
                        plan,
                        aggregate -> Optional.ofNullable(keys.get(aggregate))
                                .filter(key -> uses.getOrDefault(key, 0) > 1)
                                .map(key -> new Leaf(
                                        aggregate.getCluster(),
                                        shared.computeIfAbsent(key, first -> new RowSource.Shared(aggregate)),
                                        PlanTypes.columns(aggregate.getRowType()))));
    }
}
