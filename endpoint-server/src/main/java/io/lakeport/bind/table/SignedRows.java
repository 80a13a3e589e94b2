package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.TypeWidening;
import io.lakeport.plan.Expr;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import org.apache.calcite.rel.RelNode;

/**
 * Rows of several versions of a table, as the caller sees them, in the columns of one version. Each row ends in the marks of
 * its part, of which the last is 1 for a row that came and -1 for one that went.
 *
 * @param columns the table's, without the marks
 */
record SignedRows(RelNode plan, List<Column> columns, IntConsumer onRead) {
    /** @param files a version, with only those of its files that are to be read */
    record Part(Snapshot files, List<Expr> marks) {}

    private record Read(Part part, Relation rows, List<OptionalInt> positions) {}

    /** @param parts the last gives the columns */
    static SignedRows of(List<Part> parts, BindContext context, Database database, TableReader reader) {
        Snapshot shape = parts.get(parts.size() - 1).files();
        List<ColumnKey> keys = ColumnSet.of(shape).keys();
        List<Read> reads = new ArrayList<>();
        for (Part part : parts) {
            Snapshot files = part.files();
            reads.add(new Read(
                    part,
                    reader.protect(files, new RowSource.Delta(files, database.stringLength()), database.columns(files)),
                    keys.stream().map(ColumnSet.of(files)::positionOf).toList()));
        }
        IntConsumer onRead = column -> {
            if (column < keys.size()) {
                reads.forEach(read ->
                        read.positions().get(column).ifPresent(read.rows().onRead()));
            }
        };
        List<Column> columns = new ArrayList<>();
        List<List<Expr>> values =
                reads.stream().<List<Expr>>map(read -> new ArrayList<>()).toList();
        for (int i = 0; i < keys.size(); i++) {
            Column shown = reads.get(reads.size() - 1).rows().columns().get(i);
            boolean isReadable = mayRead(onRead, i);
            List<Expr> found = new ArrayList<>();
            for (Read read : reads) {
                OptionalInt position = isReadable ? read.positions().get(i) : OptionalInt.empty();
                if (position.isPresent()) {
                    checkComparable(
                            read.part().files().schema().get(position.getAsInt()),
                            shape.schema().get(i));
                }
                found.add(
                        position.isPresent()
                                ? read.rows().column(position.getAsInt())
                                : Expr.constant(shown.type(), null));
            }
            TsqlType type = CommonType.of(found);
            columns.add(new Column(shown.name(), type, true));
            for (int part = 0; part < reads.size(); part++) {
                values.get(part).add(context.casts().implicit(found.get(part), type));
            }
        }
        List<RelNode> branches = new ArrayList<>();
        for (int part = 0; part < reads.size(); part++) {
            values.get(part).addAll(parts.get(part).marks());
            branches.add(Plans.project(reads.get(part).rows().plan(), values.get(part)));
        }
        return new SignedRows(Plans.unionAll(branches), columns, onRead);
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
