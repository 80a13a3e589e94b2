package io.lakeport.plan.compare;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Both sides' rows, grouped by key. Unlike a join it reads each side once, pairs NULL keys, and does not multiply
 * duplicates. One more group holds all rows, and is there even if there are none.
 *
 * @param values null for a side that has no row with the key, or several
 */
record KeyGroups(RelNode plan, Expr isTotal, Expr leftRows, Expr rightRows, List<Expr> keys, List<ColumnPair> values) {

    static KeyGroups of(
            RelNode left, RelNode right, List<ColumnPair> keys, List<ColumnPair> values, Equality equality) {
        // The first column is NULL only in the group of all rows.
        List<ColumnPair> stacked = new ArrayList<>(List.of(new ColumnPair("", Expr.TRUE, Expr.TRUE)));
        keys.forEach(key -> stacked.addAll(equality.parts(key)));
        int grouped = stacked.size();
        Accumulators sums = new Accumulators(stacked, grouped, new ArrayList<>());
        Expr leftRows = sums.add(AggregateKind.COUNT, TsqlType.BIGINT, onlyLeft(Expr.TRUE));
        Expr rightRows = sums.add(AggregateKind.COUNT, TsqlType.BIGINT, onlyRight(Expr.TRUE));
        List<Expr> shownKeys = new ArrayList<>();
        for (ColumnPair key : keys) {
            ColumnPair shown = equality.shown(key);
            int position = stacked.subList(0, grouped).indexOf(shown);
            TsqlType type = shown.left().type();
            shownKeys.add(position < 0 ? sums.add(AggregateKind.MIN, type, shown) : Expr.column(position, type, true));
        }
        List<ColumnPair> paired = new ArrayList<>();
        for (ColumnPair value : values) {
            Expr ofLeft = sums.add(AggregateKind.ANY_VALUE, value.left().type(), onlyLeft(value.left()));
            Expr ofRight = sums.add(AggregateKind.ANY_VALUE, value.right().type(), onlyRight(value.right()));
            paired.add(new ColumnPair(value.name(), ifSingle(leftRows, ofLeft), ifSingle(rightRows, ofRight)));
        }
        RelNode both = Plans.unionAll(List.of(
                Plans.project(left, stacked.stream().map(ColumnPair::left).toList()),
                Plans.project(right, stacked.stream().map(ColumnPair::right).toList())));
        RelNode groups = Plans.aggregate(
                both, grouped, List.of(ImmutableBitSet.range(grouped), ImmutableBitSet.of()), sums.calls());
        return new KeyGroups(
                groups, Logic.isNull(Expr.column(0, TsqlType.BIT, true)), leftRows, rightRows, shownKeys, paired);
    }

    private record Accumulators(List<ColumnPair> stacked, int grouped, List<AggregateCall> calls) {
        /** Stacks one more column, and gives what it accumulates to. */
        Expr add(AggregateKind kind, TsqlType type, ColumnPair argument) {
            stacked.add(argument);
            calls.add(Plans.accumulate(kind, type, List.of(stacked.size() - 1)));
            return Expr.column(grouped + calls.size() - 1, type, true);
        }
    }

    private static ColumnPair onlyLeft(Expr value) {
        return new ColumnPair("", value, Expr.constant(value.type(), null));
    }

    private static ColumnPair onlyRight(Expr value) {
        return new ColumnPair("", Expr.constant(value.type(), null), value);
    }

    private static Expr ifSingle(Expr rows, Expr value) {
        return Expr.sql(value.type(), "CASE WHEN {0} = 1 THEN {1} END", rows, value);
    }
}
