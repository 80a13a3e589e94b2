package io.lakeport.plan.node;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds the nodes of one statement's plan, exactly as asked. Calcite's {@code RelBuilder} would simplify them by its
 * own semantics.
 */
public final class Plans {
    /** A known value, or a column of a node. */
    private static final long BYTES_PER_ITEM = 64;

    private static final RowSource ONE_ROW = new RowSource.Known(List.of(List.of()));

    /** Made on first use, since most statements of a loop need no plan. */
    private @Nullable RelOptCluster cluster;

    public RelNode leaf(RowSource source, List<TsqlType> types) {
        if (cluster == null) {
            cluster = RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), PlanTypes.REX);
        }
        return new Leaf(cluster, source, types);
    }

    /** The one row that a {@code SELECT} without {@code FROM} reads. */
    public RelNode oneRow() {
        return leaf(ONE_ROW, List.of());
    }

    /** Rows of expressions that read no column, and have the given types. */
    public RelNode values(List<List<Expr>> rows, List<TsqlType> types) {
        if (rows.stream().flatMap(List::stream).allMatch(cell -> cell.value().isPresent())) {
            return rows(
                    rows.stream()
                            .map(row -> row.stream()
                                    .map(cell -> cell.value().orElseThrow())
                                    .toList())
                            .toList(),
                    types);
        }
        return rows.size() == 1
                ? project(oneRow(), rows.get(0))
                : leaf(new RowSource.Computed(rows.stream().map(Expr::nodes).toList()), types);
    }

    public RelNode rows(List<List<Value>> rows, List<TsqlType> types) {
        MemoryContext.current().add(BYTES_PER_ITEM * rows.size() * types.size());
        return leaf(new RowSource.Known(rows), types);
    }

    /** References to all of a node's columns. */
    public static List<Expr> columns(RelNode node) {
        List<Expr> columns = new ArrayList<>();
        for (TsqlType type : PlanTypes.columns(node.getRowType())) {
            columns.add(Expr.column(columns.size(), type, true));
        }
        return columns;
    }

    public static int width(RelNode node) {
        return node.getRowType().getFieldCount();
    }

    public static RelNode project(RelNode input, List<Expr> columns) {
        MemoryContext.current().add(BYTES_PER_ITEM * columns.size());
        List<TsqlType> types = columns.stream().map(Expr::type).toList();
        return LogicalProject.create(input, List.of(), Expr.nodes(columns), PlanTypes.row(types), Set.of());
    }

    /** The input's columns, followed by more. */
    public static RelNode extend(RelNode input, List<Expr> more) {
        List<Expr> columns = columns(input);
        columns.addAll(more);
        return project(input, columns);
    }

    /** Projections and filters, from the lowest up, over rows that have more columns at their end. Those come out last. */
    public static RelNode replay(List<RelNode> steps, RelNode source, int added) {
        RelNode rows = source;
        for (RelNode step : steps) {
            if (step instanceof Project project) {
                List<Expr> columns = new ArrayList<>(
                        project.getProjects().stream().map(Expr::of).toList());
                columns.addAll(columns(rows).subList(width(rows) - added, width(rows)));
                rows = project(rows, columns);
            } else {
                rows = step.copy(step.getTraitSet(), List.of(rows));
            }
        }
        return rows;
    }

    /** The node over what the rule gives for each of its inputs. */
    public static RelNode mapInputs(RelNode node, UnaryOperator<RelNode> rule) {
        List<RelNode> inputs = node.getInputs().stream().map(rule).toList();
        return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    }

    public static RelNode filter(RelNode input, Expr condition) {
        return LogicalFilter.create(input, condition.node());
    }

    public static RelNode join(RelNode left, RelNode right, Expr condition, JoinRelType type) {
        return LogicalJoin.create(left, right, List.of(), condition.node(), Set.of(), type);
    }

    /** Whether it is plain from the plan that no second row can come. */
    public static boolean hasAtMostOneRow(RelNode plan) {
        if (plan instanceof Aggregate aggregate) {
            return aggregate.getGroupCount() == 0;
        } else if (plan instanceof Sort sort && count(1).equals(sort.fetch)) {
            return true;
        }
        return (plan instanceof Project || plan instanceof Filter) && hasAtMostOneRow(plan.getInput(0));
    }

    /**
     * The values of a {@code SELECT} that has nothing but a list, over the outer row. Such a query only names
     * expressions, and needs no join.
     */
    public static Optional<List<RexNode>> inlined(RelNode plan, Map<Integer, RexNode> parameters) {
        if (!(plan instanceof Project project
                && project.getInput() instanceof Leaf leaf
                && leaf.source().equals(ONE_ROW)
                && project.getProjects().stream().noneMatch(Plans::hasSubQuery))) {
            return Optional.empty();
        }
        return Optional.of(
                new RexShuttle() {
                    @Override
                    public RexNode visitDynamicParam(RexDynamicParam parameter) {
                        return parameters.getOrDefault(parameter.getIndex(), parameter);
                    }
                }.apply(project.getProjects()));
    }

    /** The values of a {@code SELECT} that has nothing but a list of constants. */
    public static Optional<List<Value>> constants(RelNode plan) {
        if (!(plan instanceof Project project)) {
            return plan instanceof Leaf leaf && leaf.source().equals(ONE_ROW)
                    ? Optional.of(List.of())
                    : Optional.empty();
        }
        return constants(project.getInput())
                .map(row -> project.getProjects().stream()
                        .flatMap(value -> value instanceof RexInputRef column
                                ? Stream.of(row.get(column.getIndex()))
                                : Expr.of(value).value().stream())
                        .toList())
                .filter(values -> values.size() == width(plan));
    }

    public static boolean hasSubQuery(RexNode node) {
        return PlanOperator.of(node).orElse(null) instanceof Operation.SubQuery
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(Plans::hasSubQuery));
    }

    public static RelNode lateral(RelNode left, RelNode right, JoinRelType type, Map<Integer, RexNode> parameters) {
        Optional<List<RexNode>> values = inlined(right, parameters);
        if (values.isPresent()) {
            List<Expr> added = columns(right);
            return extend(
                    left,
                    IntStream.range(0, added.size())
                            .mapToObj(i -> added.get(i).withNode(values.get().get(i)))
                            .toList());
        }
        return parameters.isEmpty()
                ? join(left, right, Expr.TRUE, type)
                : new LateralJoin(left, right, PlanTypes.REX.makeLiteral(true), type, parameters);
    }

    public static RelNode unionAll(List<RelNode> branches) {
        return branches.size() == 1 ? branches.get(0) : LogicalUnion.create(branches, true);
    }

    /** Groups by the input's first {@code keys} columns, once for each of the distinct sets of them. */
    public static RelNode aggregate(RelNode input, int keys, List<ImmutableBitSet> sets, List<AggregateCall> calls) {
        return LogicalAggregate.create(
                input, List.of(), ImmutableBitSet.range(keys), ImmutableBitSet.ORDERING.sortedCopy(sets), calls);
    }

    public static AggregateCall accumulate(AggregateKind kind, TsqlType type, List<Integer> arguments) {
        return accumulate(AggregateFunction.of(kind), type, arguments);
    }

    public static AggregateCall accumulate(AggregateFunction function, TsqlType type, List<Integer> arguments) {
        return AggregateCall.create(
                new AggregateOperator(function, type),
                false,
                false,
                false,
                List.of(),
                arguments,
                -1,
                null,
                RelCollations.EMPTY,
                PlanTypes.of(type),
                null);
    }

    /** Orders by columns of the input, NULL lowest, then skips and limits. */
    public static RelNode sort(RelNode input, List<RelFieldCollation> order, long offset, OptionalLong limit) {
        if (order.isEmpty() && offset == 0 && limit.isEmpty()) {
            return input;
        }
        return LogicalSort.create(
                input,
                RelCollations.of(order),
                offset == 0 ? null : count(offset),
                limit.isPresent() ? count(limit.getAsLong()) : null);
    }

    private static RexNode count(long rows) {
        return PlanTypes.REX.makeBigintLiteral(BigDecimal.valueOf(rows));
    }
}
