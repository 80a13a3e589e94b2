package io.lakeport.plan.rewrite;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/** Moves conditions down to the Delta tables that they restrict, where they can skip files, and to remote sources. */
public final class FilterPushDown {
    /** The planner's time grows with the square of the plan. Past this size DuckDB alone moves the conditions. */
    private static final int MAX_NODES = 400;

    /** Each move costs a pass over the plan, and a plan is right after any number of them. */
    private static final int MAX_MOVES = 200;

    private static final RelBuilderFactory LITERAL_BUILDER =
            RelBuilder.proto(Contexts.of(RelBuilder.Config.DEFAULT.withSimplify(false)));

    private static final HepProgram PROGRAM = HepProgram.builder()
            .addMatchOrder(HepMatchOrder.TOP_DOWN)
            .addMatchLimit(MAX_MOVES)
            .addRuleCollection(List.of(
                    filterOver(CoreRules.FILTER_INTO_JOIN.config, Join.class),
                    filterOver(CoreRules.FILTER_MERGE.config, Filter.class),
                    filterOver(CoreRules.FILTER_PROJECT_TRANSPOSE.config, Project.class),
                    filterOver(CoreRules.FILTER_AGGREGATE_TRANSPOSE.config, Aggregate.class),
                    filterOver(CoreRules.FILTER_SET_OP_TRANSPOSE.config, SetOp.class),
                    CoreRules.JOIN_CONDITION_PUSH
                            .config
                            .withRelBuilderFactory(LITERAL_BUILDER)
                            .withOperandSupplier(join -> join.operand(Join.class)
                                    .predicate(node -> isStable(node.getCondition()))
                                    .anyInputs())
                            .toRule()))
            .build();

    private FilterPushDown() {}

    /** Applies the rules whether or not the plan reads a Delta table. */
    public static RelNode rewrite(RelNode plan) {
        HepPlanner planner = new HepPlanner(PROGRAM);
        planner.setRoot(separated(plan));
        return planner.findBestExp();
    }

    private static <T extends RelNode> RelOptRule filterOver(RelRule.Config rule, Class<T> input) {
        return rule.withRelBuilderFactory(LITERAL_BUILDER)
                .withOperandSupplier(filter -> filter.operand(Filter.class)
                        .predicate(node -> mayMove(node.getCondition()))
                        .oneInput(below -> below.operand(input)
                                .predicate(FilterPushDown::canBeCrossed)
                                .anyInputs()))
                .toRule();
    }

    /** Puts the conditions that have to stay into a filter of their own, so that they hold no others back. */
    private static RelNode separated(RelNode node) {
        RelNode rebuilt = Plans.mapInputs(node, FilterPushDown::separated);
        if (!(rebuilt instanceof Filter filter)
                || filter.getInput() instanceof Leaf
                || filter.getInput() instanceof Barrier) {
            return rebuilt;
        }
        Map<Boolean, List<Expr>> parts = RelOptUtil.conjunctions(filter.getCondition()).stream()
                .collect(Collectors.partitioningBy(
                        FilterPushDown::mayMove, Collectors.mapping(Expr::of, Collectors.toList())));
        List<Expr> moving = parts.getOrDefault(true, List.of());
        List<Expr> staying = parts.getOrDefault(false, List.of());
        return moving.isEmpty() || staying.isEmpty()
                ? filter
                : Plans.filter(Plans.filter(filter.getInput(), Logic.and(moving)), Logic.and(staying));
    }

    /** A subquery on a table skips no files, and below a join it would be run for rows that the join drops. */
    private static boolean mayMove(RexNode condition) {
        return isStable(condition) && !queriesTable(condition);
    }

    private static boolean queriesTable(RexNode node) {
        return (PlanOperator.of(node).orElse(null) instanceof Operation.SubQuery query && !isKnown(query.plan()))
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(FilterPushDown::queriesTable));
    }

    private static boolean isKnown(RelNode plan) {
        return plan instanceof Leaf leaf
                ? leaf.source() instanceof RowSource.Known
                : plan.getInputs().stream().allMatch(FilterPushDown::isKnown);
    }

    private static boolean canBeCrossed(RelNode node) {
        if (node instanceof Aggregate aggregate) {
            // Without keys there is one row even when a condition lets none in.
            return aggregate.getGroupType() == Aggregate.Group.SIMPLE && aggregate.getGroupCount() > 0;
        }
        return !(node instanceof Project project)
                || project.getProjects().stream().allMatch(FilterPushDown::isStable);
    }

    /** Whether computing it twice, or for other rows, is harmless. */
    private static boolean isStable(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return true;
        }
        boolean isScalarQuery =
                PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query && query.isScalar();
        return call.getOperator().isDeterministic()
                && !isScalarQuery
                && call.getOperands().stream().allMatch(FilterPushDown::isStable);
    }

    public static boolean isWorthwhile(RelNode plan) {
        boolean readsTable = false;
        boolean hasCondition = false;
        int nodes = 0;
        for (Deque<RelNode> open = new ArrayDeque<>(List.of(plan)); !open.isEmpty(); nodes++) {
            RelNode node = open.pop();
            readsTable |= node instanceof Leaf leaf
                    && (leaf.source() instanceof RowSource.Delta
                            || leaf.source() instanceof RowSource.Remote
                            || leaf.source() instanceof RowSource.Bulk);
            hasCondition |= node instanceof Join || (node instanceof Filter && !(node.getInput(0) instanceof Leaf));
            open.addAll(node.getInputs());
        }
        return readsTable && hasCondition && nodes <= MAX_NODES;
    }
}
