package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.table.TableReader;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.TypeWidening;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The rows that one version of a table has more or less often than another, in the second one's columns. It compares
 * what the caller sees, exactly: unlike in {@code EXCEPT}, trailing spaces, letter case and duplicates count.
 */
record TableDiff(BindContext context, Database database, TableReader reader) {
    Relation between(Snapshot from, Snapshot to) {
        Relation before = rows(from, to);
        Relation after = rows(to, from);
        ColumnSet oldKeys = ColumnSet.of(from);
        List<OptionalInt> oldPositions =
                ColumnSet.of(to).keys().stream().map(oldKeys::positionOf).toList();
        IntConsumer onRead = column -> {
            if (column < oldPositions.size()) {
                after.onRead().accept(column);
                oldPositions.get(column).ifPresent(before.onRead());
            }
        };
        List<Column> columns = new ArrayList<>();
        List<Expr> oldValues = new ArrayList<>();
        List<Expr> newValues = new ArrayList<>();
        for (int i = 0; i < oldPositions.size(); i++) {
            Expr none = Expr.constant(after.column(i).type(), null);
            Expr newValue = none;
            Expr oldValue = none;
            if (mayRead(onRead, i)) {
                newValue = after.column(i);
                if (oldPositions.get(i).isPresent()) {
                    checkComparable(
                            from.schema().get(oldPositions.get(i).getAsInt()),
                            to.schema().get(i));
                    oldValue = before.column(oldPositions.get(i).getAsInt());
                }
            }
            TsqlType type = CommonType.of(List.of(oldValue, newValue));
            columns.add(new Column(after.columns().get(i).name(), type, true));
            oldValues.add(context.casts().implicit(oldValue, type));
            newValues.add(context.casts().implicit(newValue, type));
        }
        oldValues.add(Expr.integer(-1));
        newValues.add(Expr.integer(1));
        TsqlType changeType = TsqlType.varchar(6).collated(database.collation(), Strength.IMPLICIT);
        columns.add(new Column("_change_type", changeType, false));
        RelNode both = Plans.unionAll(
                List.of(Plans.project(before.plan(), oldValues), Plans.project(after.plan(), newValues)));
        return new Relation(surplus(both, changeType), columns, onRead);
    }

    /** Files that both versions read alike cancel out, and are not read. */
    private Relation rows(Snapshot version, Snapshot other) {
        RowSource source = new RowSource.Delta(version.withoutFilesOf(other), database.stringLength());
        return reader.protect(version, source, database.columns(version));
    }

    /** Adds up the last column over equal rows, and gives each row as often as the sum is away from zero. */
    private RelNode surplus(RelNode signedRows, TsqlType changeType) {
        int width = Plans.width(signedRows) - 1;
        RelNode groups = Plans.aggregate(
                signedRows,
                width,
                List.of(ImmutableBitSet.range(width)),
                List.of(Plans.accumulate(AggregateKind.SUM, TsqlType.BIGINT, List.of(width))));
        Expr sum = Plans.columns(groups).get(width);
        int id = context.nextId();
        Expr copy = Expr.sql(TsqlType.BIGINT, "unnest(range(abs({0})))", Expr.parameter(id, sum))
                .as(OperationKind.REPEAT_ROW);
        RelNode repeated = Plans.lateral(
                Plans.filter(groups, Expr.sql(TsqlType.BIT, "{0} <> 0", sum)),
                context.plans().leaf(new RowSource.Generated(List.of(copy.node())), List.of(TsqlType.BIGINT)),
                JoinRelType.INNER,
                Map.of(id, sum.node()));
        List<Expr> values = new ArrayList<>(Plans.columns(groups).subList(0, width));
        values.add(Logic.choose(
                Expr.sql(TsqlType.BIT, "{0} > 0", sum),
                Expr.constant(changeType, "insert"),
                Expr.constant(changeType, "delete")));
        return Plans.project(repeated, values);
    }

    /** A denied column stays out of the comparison, which would tell where it has changed. */
    private static boolean mayRead(IntConsumer onRead, int column) {
        try {
            onRead.accept(column);
            return true;
        } catch (SqlException refusal) {
            if (!refusal.is(AccessError.COLUMN_DENIED)) {
                throw refusal;
            }
            return false;
        }
    }

    private static void checkComparable(Field before, Field after) {
        boolean areJson = before.type().isNested() && after.type().isNested();
        if (!areJson
                && !TypeWidening.allows(before.type(), after.type())
                && !TypeWidening.allows(after.type(), before.type())) {
            throw HistoryError.TYPE_CHANGED.with(after.name());
        }
    }
}
