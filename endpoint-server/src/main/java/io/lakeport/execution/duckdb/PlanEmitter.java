package io.lakeport.execution.duckdb;

import com.google.common.base.Suppliers;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.ColumnUsage;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.plan.rewrite.CorrelatedSums;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Writes one statement's plan as DuckDB SQL, with generated names. It reads no file and chooses none: {@link Scans}
 * has fetched them, and each node is asked for the columns that {@link ColumnUsage} gave that class.
 */
final class PlanEmitter {

    private final StatementResources resources;
    private final JavaFunctions javaFunctions;
    private final LeafEmitter leaves;
    private final Map<Integer, String> outerValues = new HashMap<>();
    private final Map<Leaf, String> sharedNames = new HashMap<>();
    private final RelNode root;
    private final Supplier<Map<Leaf, ColumnUsage.Use>> usage;
    private final StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    private int names;
    private int correlations;
    private int openCorrelations;
    private final Budget budget = new Budget();

    PlanEmitter(
            RelNode root, StatementResources resources, JavaFunctions javaFunctions, Map<Leaf, Scans.Fetched> fetched) {
        this.root = root;
        usage = Suppliers.memoize(() -> ColumnUsage.ofSources(root));
        this.resources = resources;
        this.javaFunctions = javaFunctions;
        leaves = new LeafEmitter(this, fetched);
    }

    /** The statement, with its columns as {@link DuckVector} reads them. */
    String result() {
        List<TsqlType> types = PlanTypes.columns(root.getRowType());
        ImmutableBitSet all = ImmutableBitSet.range(types.size());
        Select select = emit(root, all);
        return with + select.sql(list(all, i -> DuckVector.readable(select.column(i), types.get(i))));
    }

    /** The statement, for use inside another. */
    String embedded() {
        String query = query(root);
        return with + query;
    }

    /** Reads a plan that is computed once, with the columns that any of its uses needs. */
    Select shared(Leaf leaf, RelNode plan) {
        ImmutableBitSet columns = Objects.requireNonNull(usage.get().get(leaf)).columns();
        String name = sharedNames.get(leaf);
        if (name == null) {
            name = newName();
            with.add(name + " AS MATERIALIZED (" + query(plan, columns) + ")");
            sharedNames.put(leaf, name);
        }
        return derived("SELECT * FROM " + name, columns);
    }

    String query(RelNode plan) {
        return query(plan, ImmutableBitSet.range(Plans.width(plan)));
    }

    /** Writes a subquery, or the right side of a join, which may use values from outside. */
    String inner(boolean isCorrelated, Supplier<String> query) {
        int step = isCorrelated ? 1 : 0;
        correlations += step;
        openCorrelations += step;
        String sql = query.get();
        openCorrelations -= step;
        return sql;
    }

    Budget budget() {
        return budget;
    }

    StatementResources resources() {
        return resources;
    }

    JavaFunctions javaFunctions() {
        return javaFunctions;
    }

    LeafEmitter leaves() {
        return leaves;
    }

    /** The SQL that each parameter of a subquery stands for. */
    Map<Integer, String> outerValues() {
        return outerValues;
    }

    String newName() {
        return "v" + ++names;
    }

    /** Wraps a query whose list has exactly these columns. */
    Select derived(String sql, ImmutableBitSet columns) {
        Map<Integer, String> named = new HashMap<>();
        columns.forEach(column -> named.put(column, newName()));
        String aliases = columns.isEmpty() ? "" : "(" + String.join(", ", list(columns, named::get)) + ")";
        return new Select("(" + sql + ") " + newName() + aliases, named);
    }

    private String query(RelNode plan, ImmutableBitSet needed) {
        Select select = emit(plan, needed);
        return select.sql(list(needed, select::column));
    }

    private Select emit(RelNode node, ImmutableBitSet needed) {
        budget.enterStep();
        Select select = dispatch(node, needed);
        budget.leaveStep();
        return select;
    }

    private Select emitInput(SingleRel node, ImmutableBitSet needed) {
        return emit(node.getInput(), ColumnUsage.ofInput(node, needed));
    }

    private Select dispatch(RelNode node, ImmutableBitSet needed) {
        if (node instanceof Leaf leaf) {
            return leaves.emit(leaf, needed);
        } else if (node instanceof Project project) {
            return project(project, needed);
        } else if (node instanceof Filter filter) {
            return filter(filter, needed);
        } else if (node instanceof Join join) {
            return join(join, needed);
        } else if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate, needed);
        } else if (node instanceof Windowed windowed) {
            return windowed(windowed, needed);
        } else if (node instanceof Sort sort) {
            return sort(sort, needed);
        } else if (node instanceof Union union && union.all) {
            return derived(unionAll(union.getInputs(), needed), needed);
        } else if (node instanceof Barrier barrier) {
            return barrier(barrier, needed);
        } else if (node instanceof Recursion recursion) {
            return recursion(recursion);
        }
        throw new IllegalStateException("no SQL for " + node.getRelTypeName());
    }

    private Select project(Project project, ImmutableBitSet needed) {
        List<RexNode> values = list(needed, project.getProjects()::get);
        Select input = emitInput(project, needed);
        // Two columns never share a name: grouping sets tell their keys apart by it.
        if (values.stream().allMatch(RexInputRef.class::isInstance)
                && values.stream().distinct().count() == values.size()) {
            Map<Integer, String> columns = new HashMap<>();
            needed.forEach(i -> columns.put(
                    i, input.column(((RexInputRef) project.getProjects().get(i)).getIndex())));
            return input.withColumns(columns);
        }
        Select source = input.tail().isEmpty() ? input : closed(input);
        return derived(source.sql(new ExpressionEmitter(this, source).emitAll(values)), needed);
    }

    private Select filter(Filter filter, ImmutableBitSet needed) {
        Select source = emitInput(filter, needed);
        if (Expr.TRUE.node().equals(filter.getCondition())) {
            return source;
        }
        Select input = closed(source);
        String condition = new ExpressionEmitter(this, input).emit(filter.getCondition());
        return new Select(input.from(), input.columns(), " WHERE " + condition, "");
    }

    private Select barrier(Barrier barrier, ImmutableBitSet needed) {
        String view = newName();
        int correlationsBefore = correlations;
        resources.createSecureView(view, () -> query(barrier.getInput(), needed));
        if (openCorrelations > 0 && correlations > correlationsBefore) {
            // DuckDB cannot decorrelate through a secure view that has a correlated subquery of its own.
            String rows = newName();
            resources.createTable(rows, "SELECT * FROM " + view);
            return derived("SELECT * FROM " + rows, needed);
        }
        return derived("SELECT * FROM " + view, needed);
    }

    private Select join(Join join, ImmutableBitSet needed) {
        Map<Integer, RexNode> parameters = join instanceof LateralJoin lateral ? lateral.parameters() : Map.of();
        ImmutableBitSet used = ColumnUsage.ofInput(join, needed);
        int split = Plans.width(join.getLeft());
        Select left = closed(emit(join.getLeft(), used.get(0, split)));
        parameters.forEach((id, value) -> outerValues.put(id, new ExpressionEmitter(this, left).emit(value)));
        if (join.getRight() instanceof Leaf leaf
                && leaf.source() instanceof RowSource.Generated generated
                && join.getJoinType() == JoinRelType.INNER
                && !parameters.isEmpty()) {
            return unnested(join, left, generated, used.get(0, split));
        }
        ImmutableBitSet fromRight = used.get(split, Plans.width(join)).shift(-split);
        Select right = derived(inner(!parameters.isEmpty(), () -> query(join.getRight(), fromRight)), fromRight);

        Map<Integer, String> columns = new HashMap<>(left.columns());
        right.columns().forEach((index, name) -> columns.put(split + index, name));
        String condition = new ExpressionEmitter(this, new Select("", columns)).emit(join.getCondition());
        String keyword = " " + join.getJoinType().name() + (parameters.isEmpty() ? " JOIN " : " JOIN LATERAL ");
        String from = left.from() + keyword + right.from();
        // DuckDB allows no subquery in the ON of a lateral join. Only an inner one can have got a condition.
        return parameters.isEmpty() || join.getCondition().isAlwaysTrue()
                ? new Select(from + " ON " + condition, columns)
                : new Select(from + " ON true", columns, " WHERE " + condition, "");
    }

    /** In the left side's own list, which spares DuckDB grouping and joining on the outer values. */
    private Select unnested(Join join, Select left, RowSource.Generated generated, ImmutableBitSet passed) {
        List<String> values = new ArrayList<>(list(passed, left::column));
        values.addAll(new ExpressionEmitter(this, Select.NOTHING).emitAll(generated.columns()));
        Select rows = derived(
                left.sql(values), passed.union(ImmutableBitSet.range(Plans.width(join.getLeft()), Plans.width(join))));
        return new Select(
                rows.from(),
                rows.columns(),
                " WHERE " + new ExpressionEmitter(this, rows).emit(join.getCondition()),
                "");
    }

    private Select aggregate(Aggregate aggregate, ImmutableBitSet needed) {
        List<Integer> keys = aggregate.getGroupSet().asList();
        List<AggregateCall> calls = aggregate.getAggCallList();
        Select source = rowsOf(aggregate, ColumnUsage.ofInput(aggregate, needed));
        Select input = flattened(source.tail().isEmpty() ? source : closed(source), FlatKeys.of(aggregate));
        List<String> values = list(needed, i -> {
            if (i < keys.size()) {
                return input.column(keys.get(i));
            }
            AggregateCall call = calls.get(i - keys.size());
            List<String> arguments = call.getArgList().stream()
                    .map(column -> argument(aggregate, input, column))
                    .toList();
            String sql = AggregateSql.call(AggregateOperator.of(call), PlanTypes.tsql(call.getType()), arguments, "");
            return "CAST(" + sql + " AS " + Carrier.sqlType(PlanTypes.tsql(call.getType())) + ")";
        });
        String sets = aggregate.getGroupSets().stream()
                .map(set -> "(" + String.join(", ", list(set, input::column)) + ")")
                .collect(Collectors.joining(", "));
        String grouping = keys.isEmpty() ? "" : " GROUP BY GROUPING SETS (" + sets + ")";
        return derived(input.sql(values.isEmpty() ? List.of("count(*)") : values) + grouping, needed);
    }

    private Select flattened(Select rows, ImmutableBitSet keys) {
        if (keys.isEmpty()) {
            return rows;
        }
        ImmutableBitSet all = ImmutableBitSet.of(rows.columns().keySet());
        return derived(rows.sql(list(all, i -> keys.get(i) ? FlatKeys.flat(rows.column(i)) : rows.column(i))), all);
    }

    /** With fences around the outer values, DuckDB sums no groups but theirs; see {@link CorrelatedSums}. */
    private Select rowsOf(Aggregate aggregate, ImmutableBitSet used) {
        if (openCorrelations == 0 || aggregate.getAggCallList().stream().noneMatch(AggregateOperator::isNarrowSum)) {
            return emit(aggregate.getInput(), used);
        }
        Map<Integer, String> bare = new HashMap<>(outerValues);
        outerValues.replaceAll((parameter, value) -> ExpressionEmitter.fenced(value));
        Select rows = emit(aggregate.getInput(), used);
        outerValues.putAll(bare);
        return rows;
    }

    /** Some of DuckDB's aggregates insist on seeing a constant as one. */
    private String argument(Aggregate aggregate, Select input, int column) {
        if (aggregate.getInput() instanceof Project project
                && !aggregate.getGroupSet().get(column)) {
            RexNode value = project.getProjects().get(column);
            if (PlanOperator.of(value).orElse(null) instanceof Operation.Constant) {
                return new ExpressionEmitter(this, Select.NOTHING).emit(value);
            }
        }
        return input.column(column);
    }

    private Select windowed(Windowed windowed, ImmutableBitSet needed) {
        int width = Plans.width(windowed.getInput());
        List<RexNode> calls = list(
                needed.get(width, Plans.width(windowed)), i -> windowed.calls().get(i - width));
        ImmutableBitSet passed = needed.get(0, width);
        Select input = closed(emitInput(windowed, needed));
        List<String> values = new ArrayList<>(list(passed, input::column));
        values.addAll(new ExpressionEmitter(this, input).emitAll(calls));
        return derived(input.sql(values), needed);
    }

    private Select sort(Sort sort, ImmutableBitSet needed) {
        Select source = emitInput(sort, needed);
        Select input = source.tail().isEmpty() ? source : closed(source);
        String order = sort.getCollation().getFieldCollations().stream()
                .map(key ->
                        input.column(key.getFieldIndex()) + (key.getDirection().isDescending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
        String tail = (order.isEmpty() ? "" : " ORDER BY " + order)
                + (sort.fetch instanceof RexLiteral count ? " LIMIT " + count.getValueAs(Long.class) : "")
                + (sort.offset instanceof RexLiteral count ? " OFFSET " + count.getValueAs(Long.class) : "");
        return new Select(input.from(), input.columns(), input.where(), tail);
    }

    /** As a balanced tree, which keeps DuckDB's recursion shallow. */
    private String unionAll(List<RelNode> branches, ImmutableBitSet needed) {
        if (branches.size() == 1) {
            return query(branches.get(0), needed);
        }
        int half = branches.size() / 2;
        return "(" + unionAll(branches.subList(0, half), needed) + ") UNION ALL ("
                + unionAll(branches.subList(half, branches.size()), needed) + ")";
    }

    private Select recursion(Recursion recursion) {
        ImmutableBitSet all = ImmutableBitSet.range(Plans.width(recursion));
        String name = LeafEmitter.recursionName(recursion.recursion());
        String columns = String.join(", ", list(all, i -> "c" + i));
        return derived(
                "WITH RECURSIVE " + name + "(" + columns + ") AS ((" + query(recursion.getLeft()) + ") UNION ALL ("
                        + query(recursion.getRight()) + ")) SELECT * FROM " + name,
                all);
    }

    /** The same rows and names, as a table that any clause can follow. */
    private Select closed(Select select) {
        if (select.where().isEmpty() && select.tail().isEmpty()) {
            return select;
        }
        return new Select(
                "(" + select.sql(List.copyOf(select.columns().values())) + ") " + newName(), select.columns());
    }

    static <T> List<T> list(ImmutableBitSet columns, IntFunction<T> value) {
        return columns.asList().stream().map(value::apply).toList();
    }
}
