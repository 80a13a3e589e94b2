package io.lakeport.plan.functions.library.json;

import static io.lakeport.plan.functions.BuiltIn.Kind.ORDERED_AGGREGATE;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;

/** Builds one JSON array or object from the rows of a group. */
public final class JsonAggregates {
    private static final TsqlType JSON = TsqlType.NVARCHAR_MAX;

    static final BuiltIn JSON_ARRAYAGG =
            BuiltIn.of(ORDERED_AGGREGATE, "JSON_ARRAYAGG").takes(1).is(call -> joined(call, "[", value(call, 0), "]"));

    static final BuiltIn JSON_OBJECTAGG = BuiltIn.of(ORDERED_AGGREGATE, "JSON_OBJECTAGG")
            .takes(2)
            .is(call -> joined(
                    call,
                    "{",
                    call.javaOnNulls(JSON, List.of(Operands.text(call, 0), value(call, 1)), row -> {
                        if (row.isNull(0)) {
                            throw FunctionError.JSON_NULL_KEY.with();
                        }
                        return row.isNull(1) ? null : JsonText.quote(row.text(0)) + ":" + row.text(1);
                    }),
                    "}"));

    private JsonAggregates() {}

    private static Expr value(Call call, int index) {
        Expr json = JsonValues.of(call.argument(index));
        return call.ignoreNulls() ? json : Expr.sql(JSON, "coalesce({0}, 'null')", json);
    }

    /** Like other aggregates, it is NULL for no rows at all. */
    private static Expr joined(Call call, String opening, Expr member, String closing) {
        Expr members = call.join(JSON, member, Expr.constant(JSON, ","));
        Expr rows = call.accumulate(TsqlType.BIGINT, AggregateKind.COUNT_ROWS);
        return Markup.JSON.mark(Markup.between(
                opening, Expr.sql(JSON, "CASE WHEN {1} > 0 THEN coalesce({0}, '') END", members, rows), closing));
    }
}
