package io.lakeport.execution;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.SubQueryPlans;
import io.lakeport.plan.rewrite.FilterPushDown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Pushes filters down so that the uses of a CTE stay alike. Where one use wants 2023 and another 2024, both get the
 * two years, and {@link SharedSubplans} later has them computed once.
 */
final class SharedFilters {
    private final Reuse reuse;
    /** For each use of a shared plan, its conditions on each of the keys. */
    private final Map<Leaf, List<Map<Integer, List<Expr>>>> uses = new HashMap<>();

    private final Map<Leaf, RelNode> alike = new HashMap<>();

    private SharedFilters(Reuse reuse) {
        this.reuse = reuse;
    }

    static RelNode pushDown(RelNode query, Reuse reuse) {
        RelNode stopped = SharedSubplans.outermost(query, reuse);
        RelNode pushed = FilterPushDown.rewrite(stopped);
        if (stopped.equals(query)) {
            return pushed;
        }
        SharedFilters filters = new SharedFilters(reuse);
        eachUse(pushed, Expr.TRUE, filters::note);
        return eachUse(pushed, Expr.TRUE, filters::inline);
    }

    /** Puts what the rule gives in place of each shared plan. It is told the condition that stands right above. */
    private static RelNode eachUse(RelNode node, Expr above, BiFunction<Leaf, Expr, RelNode> rule) {
        if (node instanceof Leaf leaf && leaf.source() instanceof RowSource.Shared) {
            return rule.apply(leaf, above);
        }
        Expr condition = node instanceof Filter filter ? Expr.of(filter.getCondition()) : Expr.TRUE;
        return SubQueryPlans.replace(
                Plans.mapInputs(node, input -> eachUse(input, condition, rule)),
                query -> eachUse(query.plan(), Expr.TRUE, rule));
    }

    private RelNode note(Leaf leaf, Expr condition) {
        uses.computeIfAbsent(leaf, absent -> new ArrayList<>()).add(byKey(leaf, condition));
        return leaf;
    }

    private RelNode inline(Leaf leaf, Expr condition) {
        List<Map<Integer, List<Expr>>> all = uses.getOrDefault(leaf, List.of());
        Set<Set<Integer>> restricted = all.stream().map(Map::keySet).collect(Collectors.toSet());
        if (restricted.size() > 1 && !restricted.contains(Set.of())) {
            // Uses that pick by different keys would together need every row.
            return filtered(
                    leaf,
                    byKey(leaf, condition).values().stream().map(Logic::and).toList());
        }
        Set<Integer> keys = restricted.size() == 1 ? all.get(0).keySet() : Set.of();
        return alike.computeIfAbsent(
                leaf,
                absent -> filtered(
                        leaf,
                        keys.stream()
                                .map(key -> Logic.or(all.stream()
                                        .map(use -> Logic.and(use.getOrDefault(key, List.of())))
                                        .distinct()
                                        .toList()))
                                .toList()));
    }

    private RelNode filtered(Leaf leaf, List<Expr> conditions) {
        RelNode plan = ((RowSource.Shared) leaf.source()).plan();
        return pushDown(conditions.isEmpty() ? plan : Plans.filter(plan, Logic.and(conditions)), reuse);
    }

    private static Map<Integer, List<Expr>> byKey(Leaf leaf, Expr condition) {
        int keys = ((RowSource.Shared) leaf.source()).plan() instanceof Aggregate aggregate
                ? aggregate.getGroupCount()
                : 0;
        Map<Integer, List<Expr>> byKey = new TreeMap<>();
        for (RexNode part : RelOptUtil.conjunctions(condition.node())) {
            ImmutableBitSet columns = RelOptUtil.InputFinder.bits(part);
            if (columns.cardinality() == 1 && columns.nth(0) < keys && canBeShared(part)) {
                byKey.computeIfAbsent(columns.nth(0), absent -> new ArrayList<>())
                        .add(Expr.of(part));
            }
        }
        return byKey;
    }

    /** Another use may stand in a subquery that does not see this one's outer values. */
    private static boolean canBeShared(RexNode condition) {
        return condition instanceof RexCall call
                ? call.getOperator().isDeterministic()
                        && !(PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery)
                        && call.getOperands().stream().allMatch(SharedFilters::canBeShared)
                : !(condition instanceof RexDynamicParam);
    }
}
