package io.lakeport.plan.functions.library.math;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code GENERATE_SERIES}. Decimals are counted in units of their last digit.
 *
 * @param bounds the start, the stop and the step, as {@code bigint}
 */
public record Series(TsqlType type, List<Expr> bounds) {
    public static Series of(Call call) {
        TsqlType type = CommonType.of(call.arguments());
        for (int i = 0; i < call.size(); i++) {
            if (!call.type(i).isInteger() && !call.type(i).is(TypeKind.DECIMAL)) {
                throw call.invalidArgument(i);
            } else if (!call.type(i).is(type.kind()) && !call.type(i).is(TypeKind.NULL)) {
                throw FunctionError.SERIES_TYPES.with();
            }
        }
        List<Expr> bounds = new ArrayList<>();
        for (int i = 0; i < call.size(); i++) {
            bounds.add(
                    type.isInteger()
                            ? call.as(i, TsqlType.BIGINT)
                            : call.java(TsqlType.BIGINT, List.of(call.as(i, type)), row -> units(row.decimal(0))));
        }
        if (call.size() == 2) {
            long one = units(BigDecimal.ONE.setScale(type.scale()));
            bounds.add(call.java(
                    TsqlType.BIGINT,
                    List.copyOf(bounds),
                    "CASE WHEN {0} > {1} THEN -" + one + " ELSE " + one + " END",
                    row -> row.integer(0) > row.integer(1) ? -one : one));
        } else {
            bounds.set(2, Expr.java("series step", TsqlType.BIGINT, List.of(bounds.get(2)), row -> {
                if (row.integer(0) == 0) {
                    throw FunctionError.INVALID_VALUE.with(0, 3, "generate_series");
                }
                return row.integer(0);
            }));
        }
        return new Series(type.is(TypeKind.NULL) ? TsqlType.INT : type, bounds);
    }

    public Expr value(Expr units) {
        return type.isInteger()
                ? Expr.sql(type, "{0}", units)
                : Expr.java(
                        "series value", type, List.of(units), row -> BigDecimal.valueOf(row.integer(0), type.scale()));
    }

    private static long units(BigDecimal number) {
        if (number.unscaledValue().bitLength() >= Long.SIZE) {
            throw ServerError.UNSUPPORTED.with("GENERATE_SERIES of decimals with more than 18 digits");
        }
        return number.unscaledValue().longValue();
    }
}
