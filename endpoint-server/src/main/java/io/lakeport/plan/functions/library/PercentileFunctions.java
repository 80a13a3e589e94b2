package io.lakeport.plan.functions.library;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Percentiles. The approximate ones are computed exactly. */
final class PercentileFunctions {
    private static final TsqlType FRACTION = TsqlType.decimal(18, 17);

    static final BuiltIn PERCENTILE_CONT =
            BuiltIn.of(BuiltIn.Kind.PERCENTILE, "PERCENTILE_CONT").takes(1).is(call -> percentile(call, true));
    static final BuiltIn PERCENTILE_DISC =
            BuiltIn.of(BuiltIn.Kind.PERCENTILE, "PERCENTILE_DISC").takes(1).is(call -> percentile(call, false));
    static final BuiltIn APPROX_PERCENTILE_CONT = BuiltIn.of(BuiltIn.Kind.ORDERED_AGGREGATE, "APPROX_PERCENTILE_CONT")
            .takes(1)
            .is(call -> percentile(call, true));
    static final BuiltIn APPROX_PERCENTILE_DISC = BuiltIn.of(BuiltIn.Kind.ORDERED_AGGREGATE, "APPROX_PERCENTILE_DISC")
            .takes(1)
            .is(call -> percentile(call, false));

    private PercentileFunctions() {}

    private static Expr percentile(Call call, boolean continuous) {
        if (call.withinGroup().size() != 1) {
            throw (call.withinGroup().isEmpty() ? QueryError.WITHIN_GROUP_NEEDED : FunctionError.PERCENTILE_ORDER)
                    .with(call.name());
        }
        Object given = call.as(0, TsqlType.FLOAT)
                .value()
                .orElseThrow(() -> FunctionError.VARYING_PERCENTILE.with(call.name()))
                .content();
        if (!(given instanceof Double fraction && fraction >= 0 && fraction <= 1)) {
            throw FunctionError.PERCENTILE_RANGE.with();
        }
        Call.Ordered order = call.withinGroup().get(0);
        Expr value = order.value();
        TsqlType type = value.type();
        if (continuous && !type.isNumber()) {
            throw TypeError.INCOMPATIBLE_OPERANDS.with(
                    "numeric", type.kind().sqlName(), call.name().toLowerCase(Locale.ROOT));
        } else if ((type.isString() && !type.collation().binary())
                || type.is(TypeKind.UNIQUEIDENTIFIER)
                || type.is(TypeKind.SQL_VARIANT)) {
            throw ServerError.UNSUPPORTED.with(
                    call.name() + " of a uniqueidentifier, a sql_variant or a string in dictionary order");
        }
        BigDecimal position = BigDecimal.valueOf(fraction).setScale(FRACTION.scale(), RoundingMode.HALF_UP);
        if (order.descending()) {
            // DuckDB counts a negative fraction from the top.
            position = position.signum() == 0 ? BigDecimal.ONE.setScale(FRACTION.scale()) : position.negate();
        }
        return continuous
                ? call.accumulate(
                        TsqlType.FLOAT,
                        AggregateKind.PERCENTILE_CONT,
                        call.casts().implicit(value, TsqlType.FLOAT),
                        Expr.constant(TsqlType.FLOAT, position.doubleValue()))
                : call.accumulate(type, AggregateKind.PERCENTILE_DISC, value, Expr.constant(FRACTION, position));
    }
}
