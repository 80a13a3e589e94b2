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
    /** A row for each key: the key, and the number of its class, from 1. */
    RelNode classes(RelOptCluster cluster, ImmutableBitSet attributes) {
        RelNode rows = new Leaf(cluster, new RowSource.Delta(table, stringLength), types);
        List<Expr> columns = new ArrayList<>(List.of(Expr.of(key)));
        List<AggregateCall> calls =
                new ArrayList<>(List.of(Plans.accumulate(AggregateKind.COUNT_ROWS, TsqlType.BIGINT, List.of())));
        for (int attribute : attributes) {
            calls.add(Plans.accumulate(AggregateKind.MIN, types.get(attribute), List.of(columns.size())));
            columns.add(Expr.column(attribute, types.get(attribute), true));
        }
        RelNode keys = Plans.aggregate(Plans.project(rows, columns), 1, List.of(ImmutableBitSet.of(0)), calls);

        List<Expr> traits = Plans.columns(keys);
        Expr isRepeated = Expr.call(
                new Operation.Comparison(Comparator.GREATER),
                TsqlType.BIT,
                List.of(traits.get(1), Expr.constant(TsqlType.BIGINT, 1L)));
        traits.set(
                1,
                Logic.choose(
                        isRepeated, traits.get(0), Expr.constant(traits.get(0).type(), null)));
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
    RelNode joinedTo(RelNode facts, ImmutableBitSet attributes) {
        Expr theirs = Expr.column(Plans.width(facts), Expr.of(key).type(), true);
        Expr matches = Expr.call(
                new Operation.Comparison(Comparator.EQUAL), TsqlType.BIT, List.of(Expr.of(foreignKey), theirs));
        return Plans.join(facts, classes(facts.getCluster(), attributes), matches, JoinRelType.LEFT);
    }

    /** The same join to another version with the same columns. */
    Dimension at(Snapshot version) {
        return new Dimension(column, foreignKey, version, stringLength, types, key);
    }
}
