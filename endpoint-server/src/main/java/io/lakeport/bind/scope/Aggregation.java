package io.lakeport.bind.scope;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Groups rows. Expressions are first bound over the ungrouped rows, with placeholders for their aggregates; once the
 * node is {@link #build built}, {@link #rewrite} moves them above it.
 */
public final class Aggregation {
    private record Use(AggregateFunction function, TsqlType type, List<RexNode> arguments) {}

    private final IntSupplier ids;
    private final Map<Use, Expr> uses = new LinkedHashMap<>();
    private final Map<RexNode, Expr> inputs = new LinkedHashMap<>();
    private final Map<RexNode, RexNode> results = new HashMap<>();
    private GroupingSets grouping;
    private Expr counted = Expr.TRUE;

    public Aggregation(IntSupplier ids, GroupingSets grouping) {
        this.ids = ids;
        this.grouping = grouping;
    }

    /** {@code SELECT DISTINCT}: one row for each combination of the first columns, and those alone. */
    public static RelNode distinct(RelNode input, int columns, IntSupplier ids) {
        List<Expr> keys = Plans.columns(input).subList(0, columns);
        Aggregation aggregation = new Aggregation(ids, GroupingSets.of(keys));
        RelNode grouped = aggregation.build(input);
        return Plans.project(grouped, keys.stream().map(aggregation::rewrite).toList());
    }

    /** For {@code GROUP BY ALL} without keys, which are known only once the select list is bound. */
    public void groupBySelected(List<Expr> selected) {
        List<Expr> keys = selected.stream()
                .filter(value -> !hasPlaceholder(value.node())
                        && !RelOptUtil.InputFinder.bits(value.node()).isEmpty())
                .distinct()
                .toList();
        grouping = keys.isEmpty() ? grouping : GroupingSets.of(keys);
    }

    /** For {@code GROUP BY ALL} with keys: all rows make groups, but the user's aggregates see only these. */
    public void countOnly(Expr condition) {
        counted = condition;
    }

    /** An aggregate that the user wrote. Each passes over the rows in which its first argument is NULL. */
    public Expr accumulate(TsqlType type, AggregateFunction function, List<Expr> arguments) {
        if (counted.equals(Expr.TRUE)) {
            return add(type, function, arguments);
        }
        List<Expr> narrowed = new ArrayList<>(arguments.isEmpty() ? List.of(Expr.TRUE) : arguments);
        Expr first = narrowed.get(0);
        narrowed.set(0, Logic.choose(counted, first, Expr.constant(first.type(), null)));
        return add(type, arguments.isEmpty() ? AggregateFunction.of(AggregateKind.COUNT) : function, narrowed);
    }

    public boolean isNeeded() {
        return !uses.isEmpty() || grouping.isWritten();
    }

    public Expr add(TsqlType type, AggregateKind kind, List<Expr> arguments) {
        return add(type, AggregateFunction.of(kind), arguments);
    }

    public Expr add(TsqlType type, AggregateFunction function, List<Expr> arguments) {
        arguments.forEach(argument -> inputs.putIfAbsent(argument.node(), argument));
        return uses.computeIfAbsent(
                new Use(function, type, Expr.nodes(arguments)), use -> Expr.pending(ids.getAsInt(), type));
    }

    public boolean isKey(Expr value) {
        return Expr.nodes(grouping.keys()).contains(value.node());
    }

    /** {@code GROUPING}: 1 in the rows that total over the key. */
    public Expr isRolledUp(Expr key) {
        return add(TsqlType.TINYINT, AggregateKind.GROUPING, List.of(Keys.equality(key)));
    }

    public RelNode build(RelNode input) {
        List<Expr> keys = grouping.keys();
        List<Expr> shown = keys.stream().map(this::representative).toList();
        // DuckDB gives a grand total for no rows at all; SQL Server does so only without GROUP BY.
        Expr rowCount = grouping.hasGrandTotal() ? add(TsqlType.BIGINT, AggregateKind.COUNT_ROWS, List.of()) : null;

        boolean splits = !grouping.rollsUp()
                && SplitAggregation.suits(
                        keys, uses.keySet().stream().map(Use::function).toList());
        List<Expr> columns = new ArrayList<>(
                splits ? keys : keys.stream().map(Keys::equality).toList());
        List<ImmutableBitSet> sets = grouping.distinctSets(columns);
        int keyCount = columns.size();
        Map<RexNode, Integer> positions = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            positions.put(columns.get(i).node(), i);
        }
        inputs.forEach((node, value) -> {
            if (positions.putIfAbsent(node, columns.size()) == null) {
                columns.add(value);
            }
        });
        List<AggregateCall> calls = new ArrayList<>();
        uses.forEach((use, placeholder) -> {
            results.put(
                    placeholder.node(),
                    Expr.column(keyCount + calls.size(), use.type(), true).node());
            calls.add(Plans.accumulate(
                    use.function(),
                    use.type(),
                    use.arguments().stream().map(positions::get).toList()));
        });
        for (int i = 0; i < keys.size(); i++) {
            Expr key = keys.get(i);
            Expr result = Keys.isNeededFor(key.type()) ? rewrite(shown.get(i)) : Expr.column(i, key.type(), true);
            results.put(key.node(), result.node());
        }
        RelNode rows = Plans.project(input, columns);
        RelNode grouped =
                splits ? SplitAggregation.build(rows, keyCount, calls) : Plans.aggregate(rows, keyCount, sets, calls);
        return rowCount == null ? grouped : Plans.filter(grouped, Expr.sql(TsqlType.BIT, "{0} > 0", rewrite(rowCount)));
    }

    /** The expression over the grouped rows. A column that is no key raises the error, with its name. */
    public Expr rewrite(Expr value, Scope scope, ErrorCode notGrouped) {
        return value.withNode(value.node().accept(new Regrouping() {
                    @Override
                    RuntimeException ungrouped(RexInputRef column) {
                        return notGrouped.with(scope.describe(column.getIndex()));
                    }
                }))
                .withNullable(value.nullable() || grouping.rollsUp());
    }

    /** For an expression that is known to hold only keys and aggregates. */
    public Expr rewrite(Expr value) {
        return value.withNode(value.node().accept(new Regrouping()));
    }

    private static boolean hasPlaceholder(RexNode node) {
        return node instanceof RexLocalRef
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(Aggregation::hasPlaceholder));
    }

    /** Values that are equal without being the same are grouped by their key, and any one of them is shown. */
    private Expr representative(Expr key) {
        if (!Keys.isNeededFor(key.type())) {
            return key;
        }
        Expr any = add(key.type(), AggregateKind.FIRST, List.of(key));
        return grouping.rollsUp() ? Expr.sql(key.type(), "CASE WHEN {0} = 0 THEN {1} END", isRolledUp(key), any) : any;
    }

    private class Regrouping extends RexShuttle {
        RuntimeException ungrouped(RexInputRef column) {
            return new IllegalStateException("not grouped: " + column);
        }

        @Override
        public RexNode visitCall(RexCall call) {
            RexNode key = results.get(call);
            return key != null ? key : super.visitCall(call);
        }

        @Override
        public RexNode visitLocalRef(RexLocalRef placeholder) {
            return results.getOrDefault(placeholder, placeholder);
        }

        @Override
        public RexNode visitInputRef(RexInputRef column) {
            RexNode key = results.get(column);
            if (key == null) {
                throw ungrouped(column);
            }
            return key;
        }
    }
}
