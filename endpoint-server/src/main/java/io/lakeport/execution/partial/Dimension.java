package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An equi-join of a fact table to a smaller one. Keys that have the same values in the attributes that matter form a
 * class, and a rollup keeps any one foreign key for each class: joined again, it gives what all the others would. The
 * keys that the dimension lacks are one class, and a key that it repeats is a class of its own.
 *
 * @param column the fact table's foreign key
 * @param foreignKey what is compared, over the fact table's columns; {@code key} is over the dimension's
 */
record Dimension(
        int column, RexNode foreignKey, Snapshot table, OptionalInt stringLength, List<TsqlType> types, RexNode key) {
    /** A row for each key: the key, how often it occurs, and its attributes. */
    private RelNode keys(RelOptCluster cluster, ImmutableBitSet attributes) {
        RelNode rows = new Leaf(cluster, new RowSource.Delta(table, stringLength), types);
        List<Expr> columns = new ArrayList<>(List.of(Expr.of(key)));
        List<AggregateCall> calls =
                new ArrayList<>(List.of(Plans.accumulate(AggregateKind.COUNT_ROWS, TsqlType.BIGINT, List.of())));
        for (int attribute : attributes) {
            calls.add(Plans.accumulate(AggregateKind.MIN, types.get(attribute), List.of(columns.size())));
            columns.add(Expr.column(attribute, types.get(attribute), true));
        }
        return Plans.aggregate(Plans.project(rows, columns), 1, List.of(ImmutableBitSet.of(0)), calls);
    }

    private static Expr isRepeated(Expr count) {
        return Expr.call(
                new Operation.Comparison(Comparator.GREATER),
                TsqlType.BIT,
                List.of(count, Expr.constant(TsqlType.BIGINT, 1L)));
    }

    /** A row for each key: the key, and the number of its class, from 1. */
    RelNode classes(RelOptCluster cluster, ImmutableBitSet attributes) {
        RelNode keys = keys(cluster, attributes);
        List<Expr> traits = Plans.columns(keys);
        traits.set(
                1,
                Logic.choose(
                        isRepeated(traits.get(1)),
                        traits.get(0),
                        Expr.constant(traits.get(0).type(), null)));
        RelNode described = Plans.project(keys, traits);

        List<Expr> order = Plans.columns(described).subList(1, traits.size());
        Operation rank = new Operation.Over(
                AggregateFunction.of(AggregateKind.DENSE_RANK), 0, Collections.nCopies(order.size(), false), null);
        RelNode ranked = new Windowed(
                described, List.of(Expr.call(rank, TsqlType.INT, order).node()));
        List<Expr> all = Plans.columns(ranked);
        return Plans.project(ranked, List.of(all.get(0), all.get(all.size() - 1)));
    }

    /** Rows that start with the fact table's columns, followed by the two of their {@link #classes}. */
    RelNode withClasses(RelNode facts, ImmutableBitSet attributes) {
        return joined(facts, classes(facts.getCluster(), attributes));
    }

    /**
     * Rows that start with the fact table's columns, followed by whether their key is found, and by its attributes. The
     * plan fails on a key that is found more than once.
     */
    RelNode withAttributes(RelNode facts, ImmutableBitSet attributes) {
        RelNode joined = joined(facts, keys(facts.getCluster(), attributes));
        List<Expr> columns = Plans.columns(joined);
        int width = Plans.width(facts);
        Expr count = columns.remove(width + 1);
        Expr repeated = Expr.failure(TsqlType.BIT, DataError.SUBQUERY_RETURNED_MANY.with());
        columns.set(width, Logic.choose(isRepeated(count), repeated, Logic.not(Logic.isNull(count))));
        return Plans.project(joined, columns);
    }

    private RelNode joined(RelNode facts, RelNode byKey) {
        Expr theirs = Expr.column(Plans.width(facts), Expr.of(key).type(), true);
        Expr matches = Expr.call(
                new Operation.Comparison(Comparator.EQUAL), TsqlType.BIT, List.of(Expr.of(foreignKey), theirs));
        return Plans.join(facts, byKey, matches, JoinRelType.LEFT);
    }

    /** The same join to another version with the same columns. */
    Dimension at(Snapshot version) {
        return new Dimension(column, foreignKey, version, stringLength, types, key);
    }
}
