package io.lakeport.execution;

import io.lakeport.execution.cache.PlanKey;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.plan.node.Windowed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;

/** Has an aggregate or a window that stands in a plan more than once, as that of a CTE may, computed only once. */
final class SharedSubplans {
    /** Past this many nodes the rest of a plan stays as it is. */
    private static final int MOST_VISITS = 2000;

    private final IdentityHashMap<RelNode, PlanKey> keys = new IdentityHashMap<>();
    private final Map<PlanKey, Integer> uses = new HashMap<>();
    private final Map<PlanKey, Leaf> shared = new HashMap<>();
    private int visits;

    private final boolean isNested;

    private SharedSubplans(boolean isNested) {
        this.isNested = isNested;
    }

    static RelNode apply(RelNode plan, Reuse reuse) {
        return apply(plan, reuse, new SharedSubplans(true));
    }

    /** As {@link #apply}, but the shared plans themselves stay as they are. */
    static RelNode outermost(RelNode plan, Reuse reuse) {
        return apply(plan, reuse, new SharedSubplans(false));
    }

    private static RelNode apply(RelNode plan, Reuse reuse, SharedSubplans subplans) {
        Map<RelDataType, List<RelNode>> byType = new HashMap<>();
        subplans.collect(plan, byType);
        byType.values().stream()
                .filter(alike -> alike.size() > 1)
                .flatMap(List::stream)
                .forEach(node -> reuse.key(node).ifPresent(key -> subplans.keys.put(node, key)));
        if (subplans.keys.isEmpty()) {
            return plan;
        }
        subplans.visits = 0;
        subplans.count(plan);
        subplans.visits = 0;
        return subplans.share(plan);
    }

    private RelNode collect(RelNode node, Map<RelDataType, List<RelNode>> byType) {
        if (node instanceof Aggregate || node instanceof Windowed) {
            byType.computeIfAbsent(node.getRowType(), absent -> new ArrayList<>())
                    .add(node);
        }
        return below(node, part -> collect(part, byType));
    }

    /** What lies inside a shared plan is used once for all its uses. */
    private RelNode count(RelNode node) {
        PlanKey key = keys.get(node);
        return key != null && uses.merge(key, 1, Integer::sum) > 1 ? node : below(node, this::count);
    }

    private RelNode share(RelNode node) {
        PlanKey key = keys.get(node);
        if (key == null || uses.getOrDefault(key, 0) < 2) {
            return below(node, this::share);
        }
        Leaf leaf = shared.get(key);
        if (leaf == null) {
            leaf = new Leaf(
                    node.getCluster(),
                    new RowSource.Shared(isNested ? below(node, this::share) : node),
                    PlanTypes.columns(node.getRowType()));
            shared.put(key, leaf);
        }
        return leaf;
    }

    /** Applies the rule to the node's parts that depend on no outer row. Security predicates are left alone. */
    private RelNode below(RelNode node, UnaryOperator<RelNode> rule) {
        if (++visits > MOST_VISITS || node instanceof Barrier || node instanceof Recursion) {
            return node;
        }
        return SubQueryPlans.replace(
                Plans.mapInputs(
                        node,
                        input -> node instanceof LateralJoin join && !input.equals(join.getLeft())
                                ? input
                                : rule.apply(input)),
                query -> query.parameters().isEmpty() ? rule.apply(query.plan()) : query.plan());
    }
}
