package io.lakeport.bind.scope;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Grouping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A {@code GROUP BY} clause with its rollups and cubes spelled out.
 *
 * @param sets the positions of the keys that each pass groups by
 */
public record GroupingSets(List<Expr> keys, List<ImmutableBitSet> sets, boolean isWritten) {
    private static final int MAX_SETS = 4096;

    public static GroupingSets of(List<Expr> keys) {
        return new GroupingSets(keys, List.of(ImmutableBitSet.range(keys.size())), true);
    }

    public static GroupingSets bind(List<Grouping> clause, Function<Expression, Expr> context) {
        Expander expander = new Expander(context);
        List<ImmutableBitSet> sets = List.of(ImmutableBitSet.of());
        for (Grouping entry : clause) {
            sets = product(sets, entry.accept(expander));
        }
        return new GroupingSets(expander.keys, sets, !clause.isEmpty());
    }

    boolean rollsUp() {
        return sets.size() > 1;
    }

    boolean hasGrandTotal() {
        return isWritten && sets.contains(ImmutableBitSet.of());
    }

    /** A plan cannot repeat a set, so each repetition gets a constant key of its own, added to the columns. */
    List<ImmutableBitSet> distinctSets(List<Expr> columns) {
        Set<ImmutableBitSet> distinct = new HashSet<>();
        for (ImmutableBitSet set : sets) {
            if (!distinct.add(set)) {
                distinct.add(set.set(columns.size()));
                columns.add(Expr.integer(columns.size()));
            }
        }
        return List.copyOf(distinct);
    }

    private static List<ImmutableBitSet> product(List<ImmutableBitSet> left, List<ImmutableBitSet> right) {
        if ((long) left.size() * right.size() > MAX_SETS) {
            throw QueryError.TOO_MANY_GROUPING_SETS.with();
        }
        return left.stream().flatMap(one -> right.stream().map(one::union)).toList();
    }

    private static final class Expander implements Grouping.Visitor<List<ImmutableBitSet>> {
        private final Function<Expression, Expr> context;
        private final List<Expr> keys = new ArrayList<>();

        Expander(Function<Expression, Expr> context) {
            this.context = context;
        }

        @Override
        public List<ImmutableBitSet> visit(Grouping.Keys entry) {
            return List.of(positions(entry));
        }

        @Override
        public List<ImmutableBitSet> visit(Grouping.Rollup rollup) {
            List<ImmutableBitSet> sets = new ArrayList<>(List.of(ImmutableBitSet.of()));
            rollup.levels().forEach(level -> sets.add(sets.get(sets.size() - 1).union(positions(level))));
            return sets;
        }

        @Override
        public List<ImmutableBitSet> visit(Grouping.Cube cube) {
            List<ImmutableBitSet> sets = List.of(ImmutableBitSet.of());
            for (Grouping.Keys dimension : cube.dimensions()) {
                sets = product(sets, List.of(positions(dimension), ImmutableBitSet.of()));
            }
            return sets;
        }

        @Override
        public List<ImmutableBitSet> visit(Grouping.Sets list) {
            return list.sets().stream()
                    .flatMap(set -> set.accept(this).stream())
                    .toList();
        }

        private ImmutableBitSet positions(Grouping.Keys entry) {
            ImmutableBitSet.Builder positions = ImmutableBitSet.builder();
            for (Expression expression : entry.expressions()) {
                Expr key = context.apply(expression);
                if (RelOptUtil.InputFinder.bits(key.node()).isEmpty() && !namesColumn(expression, key)) {
                    throw QueryError.CONSTANT_GROUP.with();
                }
                if (!keys.contains(key)) {
                    keys.add(key);
                }
                positions.set(keys.indexOf(key));
            }
            return positions.build();
        }

        /** An expression over a column can still fold to a constant, as a CASE on a variable does. */
        private static boolean namesColumn(Expression expression, Expr key) {
            return key.value().isPresent()
                    && !expression.findAll(Expression.ColumnReference.class).isEmpty();
        }
    }
}
