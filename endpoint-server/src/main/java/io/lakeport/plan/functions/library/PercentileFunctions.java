package io.lakeport.plan.functions.library;

import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Carrier;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.QueryError;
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

    static final BuiltIn MEDIAN =
            BuiltIn.of(BuiltIn.Kind.AGGREGATE, "MEDIAN").takes(1).is(call -> quantile(call, 0, 0.5));
    static final BuiltIn QUANTILE =
            BuiltIn.of(BuiltIn.Kind.AGGREGATE, "QUANTILE").takes(2).is(call -> quantile(call, 1, fraction(call)));

    private PercentileFunctions() {}

    private static Expr percentile(Call call, boolean continuous) {
        if (call.withinGroup().size() != 1) {
            throw (call.withinGroup().isEmpty() ? QueryError.WITHIN_GROUP_NEEDED : FunctionError.PERCENTILE_ORDER)
                    .with(call.name());
        }
        double fraction = fraction(call);
        Call.Ordered order = call.withinGroup().get(0);
        Expr value = order.value();
        TsqlType type = value.type();
        if (continuous && !type.isNumber()) {
            throw TypeError.INCOMPATIBLE_OPERANDS.with(
                    "numeric", type.kind().sqlName(), call.name().toLowerCase(Locale.ROOT));
        }
        BigDecimal position = BigDecimal.valueOf(fraction).setScale(FRACTION.scale(), RoundingMode.HALF_UP);
        if (order.descending()) {
            // DuckDB counts a negative fraction from the top.
            position = position.signum() == 0 ? BigDecimal.ONE.setScale(FRACTION.scale()) : position.negate();
        }
        return continuous
                ? interpolated(call, value, position.doubleValue())
                : chosen(call, value, Expr.constant(FRACTION, position));
    }

    private static double fraction(Call call) {
        Object given = call.as(0, TsqlType.FLOAT)
                .value()
                .orElseThrow(() -> FunctionError.VARYING_PERCENTILE.with(call.name()))
                .content();
        if (!(given instanceof Double fraction && fraction >= 0 && fraction <= 1)) {
            throw FunctionError.PERCENTILE_RANGE.with();
        }
        return fraction;
    }

    private static Expr quantile(Call call, int index, double fraction) {
        if (!call.type(index).isNumber() && !call.type(index).is(TypeKind.BIT)) {
            throw call.invalidArgument(index);
        }
        return interpolated(call, call.argument(index), fraction);
    }

    private static Expr interpolated(Call call, Expr value, double position) {
        return call.accumulate(
                TsqlType.FLOAT,
                AggregateKind.PERCENTILE_CONT,
                call.casts().implicit(value, TsqlType.FLOAT),
                Expr.constant(TsqlType.FLOAT, position));
    }

    /** DuckDB takes no key beside the value, so text that has an order of its own travels behind its key. */
    private static Expr chosen(Call call, Expr value, Expr position) {
        TsqlType type = value.type();
        Expr key = Keys.order(value);
        if (Carrier.of(type) != Carrier.VARCHAR || (type.isString() && Keys.ordersByCodePoint(type))) {
            return call.accumulate(type, AggregateKind.PERCENTILE_DISC, value, position);
        }
        Expr keyed = Expr.sql(TsqlType.VARCHAR_MAX, "hex({0}) || ' ' || {1}", key, value);
        Expr found = call.accumulate(TsqlType.VARCHAR_MAX, AggregateKind.PERCENTILE_DISC, keyed, position);
        return Expr.sql(type, "substring({0}, instr({0}, ' ') + 1)", found);
    }
}
