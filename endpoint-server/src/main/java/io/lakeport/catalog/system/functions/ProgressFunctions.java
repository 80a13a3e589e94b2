package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.facts;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SMALLINT;

import io.lakeport.catalog.system.Progress;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Functions on calls, transactions, cursors and identity columns. */
final class ProgressFunctions {
    static final BuiltIn NESTLEVEL = number("@@NESTLEVEL", INT, Progress::nesting);
    static final BuiltIn PROCID = number("@@PROCID", INT, Progress::moduleId);
    static final BuiltIn XACT_STATE = number("XACT_STATE", SMALLINT, Progress::transactionState);
    static final BuiltIn FETCH_STATUS = number("@@FETCH_STATUS", INT, Progress::fetchStatus);
    static final BuiltIn CURSOR_ROWS = number("@@CURSOR_ROWS", INT, Progress::cursorRows);
    static final BuiltIn SCOPE_IDENTITY = identity("SCOPE_IDENTITY", Progress::scopeIdentity);
    static final BuiltIn IDENTITY = identity("@@IDENTITY", Progress::lastIdentity);

    static final BuiltIn CURSOR_STATUS = BuiltIn.scalar("CURSOR_STATUS")
            .takes(2)
            .is(call -> lookUp(call, SMALLINT, List.of(NVARCHAR_MAX, NVARCHAR_MAX), row ->
                    (long) facts(call).cursorStatus(row.text(0).equalsIgnoreCase("global"), row.text(1))));

    private ProgressFunctions() {}

    private static BuiltIn number(String name, TsqlType type, ToIntFunction<Progress> value) {
        return BuiltIn.scalar(name)
                .is(call ->
                        Expr.constant(type, (long) value.applyAsInt(facts(call).progress())));
    }

    private static BuiltIn identity(String name, Function<Progress, @Nullable Long> value) {
        return BuiltIn.scalar(name).is(call -> {
            Long last = value.apply(facts(call).progress());
            return Expr.constant(
                    TsqlType.decimal(TsqlType.MAX_PRECISION, 0), last == null ? null : BigDecimal.valueOf(last));
        });
    }
}
