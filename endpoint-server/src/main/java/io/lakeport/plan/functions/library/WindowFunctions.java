package io.lakeport.plan.functions.library;

import static io.lakeport.plan.functions.BuiltIn.Kind.FRAMED;
import static io.lakeport.plan.functions.BuiltIn.Kind.RANKING;
import static io.lakeport.tsql.types.TsqlType.BIGINT;
import static io.lakeport.tsql.types.TsqlType.FLOAT;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;

/** Ranking and analytic functions. */
final class WindowFunctions {
    static final BuiltIn ROW_NUMBER =
            BuiltIn.of(RANKING, "ROW_NUMBER").is(call -> call.accumulate(BIGINT, AggregateKind.ROW_NUMBER));
    static final BuiltIn RANK = BuiltIn.of(RANKING, "RANK").is(call -> call.accumulate(BIGINT, AggregateKind.RANK));
    static final BuiltIn DENSE_RANK =
            BuiltIn.of(RANKING, "DENSE_RANK").is(call -> call.accumulate(BIGINT, AggregateKind.DENSE_RANK));
    static final BuiltIn PERCENT_RANK =
            BuiltIn.of(RANKING, "PERCENT_RANK").is(call -> call.accumulate(FLOAT, AggregateKind.PERCENT_RANK));
    static final BuiltIn CUME_DIST =
            BuiltIn.of(RANKING, "CUME_DIST").is(call -> call.accumulate(FLOAT, AggregateKind.CUME_DIST));
    static final BuiltIn LAG = BuiltIn.of(RANKING, "LAG").takes(1, 3).is(call -> neighbour(call, AggregateKind.LAG));
    static final BuiltIn LEAD = BuiltIn.of(RANKING, "LEAD").takes(1, 3).is(call -> neighbour(call, AggregateKind.LEAD));
    static final BuiltIn FIRST_VALUE =
            BuiltIn.of(FRAMED, "FIRST_VALUE").takes(1).is(call -> edge(call, AggregateKind.FIRST_VALUE));
    static final BuiltIn LAST_VALUE =
            BuiltIn.of(FRAMED, "LAST_VALUE").takes(1).is(call -> edge(call, AggregateKind.LAST_VALUE));

    static final BuiltIn NTILE = BuiltIn.of(RANKING, "NTILE").takes(1).is(call -> {
        if (!call.type(0).isInteger()) {
            throw TypeError.INVALID_TILE_COUNT.with();
        }
        Expr refusal = Expr.failure(BIGINT, TypeError.INVALID_TILE_COUNT.with());
        Expr tiles = Expr.sql(BIGINT, "CASE WHEN {0} > 0 THEN {0} ELSE {1} END", call.argument(0), refusal);
        return call.accumulate(BIGINT, AggregateKind.NTILE, tiles);
    });

    private WindowFunctions() {}

    private static Expr neighbour(Call call, AggregateKind kind) {
        TsqlType type = call.type(0);
        Expr offset = call.size() > 1 ? call.as(1, BIGINT) : Expr.constant(BIGINT, 1L);
        if (!(offset.value().isPresent() && offset.value().get().content() instanceof Long rows && rows >= 0)) {
            Expr refusal = Expr.failure(BIGINT, TypeError.NEGATIVE_OFFSET.with());
            offset = Expr.sql(BIGINT, "CASE WHEN {0} < 0 THEN {1} ELSE {0} END", offset, refusal);
        }
        Expr fallback = call.size() > 2 ? call.as(2, type) : Expr.constant(type, null);
        return call.accumulate(type, kind, call.argument(0), offset, fallback);
    }

    private static Expr edge(Call call, AggregateKind kind) {
        return call.accumulate(call.type(0), kind, call.argument(0));
    }
}
