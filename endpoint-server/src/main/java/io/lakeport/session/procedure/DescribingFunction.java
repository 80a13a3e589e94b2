package io.lakeport.session.procedure;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.describe.ResultDescription;
import io.lakeport.session.frame.Frame;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Map;

/** {@code sys.dm_exec_describe_first_result_set}, which gives a batch's fault as a row where the procedure raises it. */
public record DescribingFunction(Frame frame, VisibleCatalog catalog, Plans plans) {
    private static final int SYNTAX_SEVERITY = 15;

    public Relation describe(String sql, String parameters) {
        List<Column> columns = ResultDescription.ofFunction(List.of()).columns(catalog).stream()
                .map(column -> new Column(column.name(), column.type(), true))
                .toList();
        return new Relation(
                plans.rows(
                        rows(sql, parameters, columns),
                        columns.stream().map(Column::type).toList()),
                columns);
    }

    private List<List<Value>> rows(String sql, String parameters, List<Column> columns) {
        try {
            return ResultDescription.ofFunction(
                            FirstResult.of(frame.systemFunction(), DynamicSql.compile(frame, sql, parameters)))
                    .rows(catalog);
        } catch (SqlException fault) {
            frame.cancellation().throwIfCancelled();
            if (fault.is(BatchError.NESTED_TOO_DEEPLY)) {
                // Otherwise a view that describes itself twice would go on for 2^32 calls.
                throw fault;
            }
            return List.of(row(fault, columns));
        }
    }

    private static List<Value> row(SqlException fault, List<Column> columns) {
        boolean isSyntax = fault.severity() == SYNTAX_SEVERITY;
        Map<String, Object> cells = Map.of(
                "column_ordinal",
                0L,
                "error_number",
                (long) fault.number(),
                "error_severity",
                (long) fault.severity(),
                "error_state",
                (long) fault.state(),
                "error_message",
                CatalogView.cut(fault.getMessage(), 4000),
                "error_type",
                isSyntax ? 2L : 1L,
                "error_type_desc",
                isSyntax ? "SYNTAX" : "MISC");
        return columns.stream()
                .map(column -> new Value(column.type(), cells.get(column.name())))
                .toList();
    }
}
