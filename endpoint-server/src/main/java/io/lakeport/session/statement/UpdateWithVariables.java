package io.lakeport.session.statement;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.bind.scratch.ChangeTarget;
import io.lakeport.session.frame.Frame;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Modification;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Runs an {@code UPDATE} that sets variables. It takes the rows one at a time, in the order of the clustered index, as the
 * running totals of old scripts expect. For each row the variables are set first, and then the columns.
 */
record UpdateWithVariables(Frame frame, Modification.Update statement, ChangeTarget target, ScratchTable table) {
    /** For each row that it finds: its id, and then the values of the columns, but for {@code DEFAULT}. */
    List<List<Value>> compute() {
        List<Expression> values = new ArrayList<>(List.of(target.column(ScratchTable.ROW_ID)));
        statement.assignments().stream()
                .map(Modification.SetColumn::value)
                .filter(value -> !(value instanceof Expression.Default))
                .forEach(values::add);
        QueryBody.Select select = QueryBody.Select.plain(statement.top(), List.of(), target.from(), statement.where());
        Query query = new Query(target.exposing(table), select, order(), null, null, null, Query.Hints.NONE);
        HeldRows rows = new HeldRows(List.of());
        new Assignments(frame, statement.variables())
                .forEachRow(
                        query,
                        select,
                        (binder, built) -> binder.changesTo(table).select(built, target),
                        values,
                        rows::add);
        return rows.rows();
    }

    private List<SortKey> order() {
        List<SortKey> order = new ArrayList<>();
        table.definition().keys().stream()
                .filter(TableDefinition.Key::clustered)
                // A primary key is clustered only if nothing else is.
                .min(Comparator.comparing(TableDefinition.Key::primary))
                .ifPresent(key -> key.parts()
                        .forEach(part -> order.add(new SortKey(target.column(part.name()), part.descending()))));
        order.add(new SortKey(target.column(ScratchTable.ROW_ID), false));
        return order;
    }
}
