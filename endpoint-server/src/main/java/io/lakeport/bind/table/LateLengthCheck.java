package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.DeltaColumns;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Holds strings to the lakehouse's {@code stringLength} after a security predicate. In the scan, a filtered row could fail it. */
record LateLengthCheck(BindContext context, CatalogObject table) {
    Relation unchecked(RowSource source) {
        Collation collation = table.database().collation();
        OptionalInt none = OptionalInt.empty();
        if (source instanceof RowSource.Changes changes) {
            return leaf(
                    new RowSource.Changes(changes.feed(), none),
                    DeltaColumns.ofChanges(changes.feed(), collation, none));
        }
        RowSource.Delta rows = (RowSource.Delta) source;
        return leaf(new RowSource.Delta(rows.snapshot(), none), DeltaColumns.of(rows.snapshot(), collation, none));
    }

    /** @param declared the columns that have a length of their own */
    RelNode checked(RelNode rows, List<Column> columns, Set<Integer> declared) {
        List<Expr> values = Plans.columns(rows);
        for (int i = 0; i < values.size(); i++) {
            TsqlType type = columns.get(i).type();
            if (values.get(i).type().isMax() && !type.isMax() && !declared.contains(i)) {
                Expr refusal = Expr.failure(
                        type,
                        LakehouseError.STRING_TOO_LONG.with(
                                table.fullName(),
                                columns.get(i).name(),
                                type.length(),
                                "Raise the lakehouse's stringLength."));
                String length = type.isString() ? "strlen({0})" : "octet_length({0})";
                values.set(
                        i,
                        Expr.sql(
                                        type,
                                        "CASE WHEN " + length + " > " + type.length() + " THEN {1} ELSE {0} END",
                                        values.get(i),
                                        refusal)
                                .as(OperationKind.CHECKED_LENGTH));
            }
        }
        return table.database().stringLength().isEmpty() ? rows : Plans.project(rows, values);
    }

    private Relation leaf(RowSource source, List<Column> columns) {
        return new Relation(
                context.plans().leaf(source, columns.stream().map(Column::type).toList()), columns);
    }
}
