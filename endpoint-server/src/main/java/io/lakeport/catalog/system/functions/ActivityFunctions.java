package io.lakeport.catalog.system.functions;

import io.lakeport.catalog.system.views.SessionViews;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.TableFunction;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;

/** Functions on what sessions are running. */
final class ActivityFunctions {
    static final TableFunction SQL_TEXT = new TableFunction("SYS.DM_EXEC_SQL_TEXT", 1, 1, call -> {
        Expr text = SystemFunctions.lookUp(
                call,
                TsqlType.NVARCHAR_MAX,
                List.of(TsqlType.VARBINARY_MAX),
                row -> SessionViews.text(SystemFunctions.catalog(call).activity(), (byte[]) row.get(0))
                        .orElse(null));
        return List.of(
                column("dbid", Expr.constant(TsqlType.SMALLINT, null), text),
                column("objectid", Expr.constant(TsqlType.INT, null), text),
                column("number", Expr.constant(TsqlType.SMALLINT, null), text),
                column("encrypted", Expr.FALSE, text),
                column("text", text, text));
    });

    private ActivityFunctions() {}

    /** There is a row only if there is a text. */
    private static TableFunction.Output column(String name, Expr value, Expr text) {
        return new TableFunction.Output(
                name,
                Expr.sql(value.type(), "unnest(CASE WHEN {1} IS NOT NULL THEN [{0}] END)", value, text)
                        .as(OperationKind.UNNEST));
    }
}
