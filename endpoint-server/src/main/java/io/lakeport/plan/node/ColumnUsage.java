package io.lakeport.plan.node;

import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the columns that a plan needs of each node, so that a scan reads no others. */
public final class ColumnUsage {
    /** @param isBehindRowFilter whether the source gives rows that a security predicate goes on to hide */
    public record Use(ImmutableBitSet columns, boolean isBehindRowFilter) {
        private Use and(Use other) {
            return new Use(columns.union(other.columns), isBehindRowFilter || other.isBehindRowFilter);
        }
    }

    private final Map<RelNode, Use> uses = new HashMap<>();
    private final Map<Leaf, Use> sources = new LinkedHashMap<>();

    private ColumnUsage() {}

    /** What is read of each source, in subqueries too. One that stands in the plan twice serves both uses. */
    public static Map<Leaf, Use> ofSources(RelNode plan) {
        ColumnUsage usage = new ColumnUsage();
        usage.visitWhole(plan, false);
        return usage.sources;
    }

    /** The input columns that a node needs to give some of its own. Those of a join's sides are numbered as one row. */
    public static ImmutableBitSet ofInput(RelNode node, ImmutableBitSet needed) {
        ImmutableBitSet computed = RelOptUtil.InputFinder.bits(expressions(node, needed), null);
        if (node instanceof Project) {
            return computed;
        } else if (node instanceof Aggregate aggregate) {
            ImmutableBitSet.Builder used = aggregate.getGroupSet().rebuild();
            int keys = aggregate.getGroupCount();
            needed.get(keys, Plans.width(node))
                    .forEach(i ->
                            used.addAll(aggregate.getAggCallList().get(i - keys).getArgList()));
            return used.build();
        } else if (node instanceof Windowed) {
            return needed.get(0, Plans.width(node.getInput(0))).union(computed);
        } else if (node instanceof Sort sort) {
            return needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
        }
        return node instanceof Recursion ? ImmutableBitSet.range(Plans.width(node)) : needed.union(computed);
    }

    /** What a node computes to give some of its columns. */
    private static List<RexNode> expressions(RelNode node, ImmutableBitSet needed) {
        if (node instanceof Project project) {
            return needed.asList().stream().map(project.getProjects()::get).toList();
        } else if (node instanceof Filter filter) {
            return List.of(filter.getCondition());
        } else if (node instanceof LateralJoin join) {
            return Stream.concat(Stream.of(join.getCondition()), join.parameters().values().stream())
                    .toList();
        } else if (node instanceof Join join) {
            return List.of(join.getCondition());
        } else if (node instanceof Windowed windowed) {
            int first = Plans.width(windowed.getInput());
            return needed.get(first, Plans.width(node)).asList().stream()
                    .map(i -> windowed.calls().get(i - first))
                    .toList();
        }
        return node instanceof Leaf leaf ? expressions(leaf.source(), needed) : List.of();
    }

    private static List<RexNode> expressions(RowSource source, ImmutableBitSet needed) {
        if (source instanceof RowSource.Computed computed) {
            return computed.rows().stream()
                    .flatMap(row -> needed.asList().stream().map(row::get))
                    .toList();
        } else if (source instanceof RowSource.Generated generated) {
            return generated.columns();
        }
        return source instanceof RowSource.Series series ? series.bounds() : List.of();
    }

    private void visitWhole(RelNode plan, boolean isBehindRowFilter) {
        visit(plan, new Use(ImmutableBitSet.range(Plans.width(plan)), isBehindRowFilter));
    }

    private void visit(RelNode node, Use wanted) {
        Use before = uses.get(node);
        Use use = before == null ? wanted : before.and(wanted);
        if (use.equals(uses.put(node, use))) {
            return;
        }
        if (node instanceof Leaf leaf) {
            sources.put(leaf, use);
            if (leaf.source() instanceof RowSource.Shared shared) {
                visit(shared.plan(), use);
            }
        }
        boolean isBehind = use.isBehindRowFilter() || node instanceof Barrier;
        ImmutableBitSet below = ofInput(node, use.columns());
        int first = 0;
        for (RelNode input : node.getInputs()) {
            visit(input, new Use(below.get(first, first + Plans.width(input)).shift(-first), isBehind));
            first += node instanceof Join ? Plans.width(input) : 0;
        }
        expressions(node, use.columns()).forEach(expression -> visitSubQueries(expression, isBehind));
    }

    private void visitSubQueries(RexNode expression, boolean isBehindRowFilter) {
        if (expression instanceof RexCall call) {
            call.getOperands().forEach(operand -> visitSubQueries(operand, isBehindRowFilter));
            if (PlanOperator.of(call).orElse(null) instanceof Operation.SubQuery query) {
                visitWhole(query.plan(), isBehindRowFilter);
            }
        }
    }
}
