package io.lakeport.plan.functions.library;

import static io.lakeport.plan.functions.BuiltIn.Kind.AGGREGATE;

import io.lakeport.plan.AggregateFunction;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.math.Product;
import io.lakeport.plan.operators.DecimalArithmetic;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Locale;

/** Counts, sums, extremes and spread. */
final class AggregateFunctions {
    private static final int LEAST_AVERAGE_SCALE = 6;
    private static final int PRODUCT_SCALE = 6;

    static final BuiltIn COUNT = aggregate("COUNT").is(call -> count(call, TsqlType.INT));
    static final BuiltIn COUNT_BIG = aggregate("COUNT_BIG").is(call -> count(call, TsqlType.BIGINT));
    static final BuiltIn SUM = aggregate("SUM").is(AggregateFunctions::sum);
    static final BuiltIn AVG = aggregate("AVG").is(AggregateFunctions::average);
    static final BuiltIn PRODUCT = aggregate("PRODUCT").is(call -> {
        TsqlType type = totalType(call);
        boolean hasFraction = type.is(TypeKind.DECIMAL) && type.scale() > 0;
        return Product.of(call, hasFraction ? TsqlType.decimal(TsqlType.MAX_PRECISION, PRODUCT_SCALE) : type);
    });
    static final BuiltIn MIN = aggregate("MIN").is(call -> extreme(call, AggregateKind.MIN, AggregateKind.ARG_MIN));
    static final BuiltIn MAX = aggregate("MAX").is(call -> extreme(call, AggregateKind.MAX, AggregateKind.ARG_MAX));
    static final BuiltIn ANY_VALUE = aggregate("ANY_VALUE").is(call -> {
        if (call.type(0).is(TypeKind.NULL)) {
            throw refusal(call);
        }
        return call.accumulate(call.type(0), AggregateKind.ANY_VALUE, call.argument(0));
    });

    static final BuiltIn STDEV = aggregate("STDEV").is(call -> spread(call, AggregateKind.STDDEV_SAMP));
    static final BuiltIn STDEVP = aggregate("STDEVP").is(call -> spread(call, AggregateKind.STDDEV_POP));
    static final BuiltIn VAR = aggregate("VAR").is(call -> spread(call, AggregateKind.VAR_SAMP));
    static final BuiltIn VARP = aggregate("VARP").is(call -> spread(call, AggregateKind.VAR_POP));

    static final BuiltIn APPROX_COUNT_DISTINCT = aggregate("APPROX_COUNT_DISTINCT")
            // DuckDB's estimate misses the promised 2%, so this one is exact.
            .is(call -> call.rows()
                    .accumulate(
                            TsqlType.BIGINT,
                            AggregateFunction.of(AggregateKind.COUNT).withDistinct(true),
                            List.of(Keys.equality(call.argument(0)))));

    static final BuiltIn CHECKSUM_AGG = aggregate("CHECKSUM_AGG").is(call -> {
        if (!call.type(0).is(TypeKind.INT)) {
            throw refusal(call);
        }
        return call.accumulate(TsqlType.INT, AggregateKind.BIT_XOR, call.argument(0));
    });

    private AggregateFunctions() {}

    private static BuiltIn.Signature aggregate(String name) {
        return BuiltIn.of(AGGREGATE, name).takes(1);
    }

    private static Expr count(Call call, TsqlType type) {
        if (call.size() == 0) {
            return call.accumulate(type, AggregateKind.COUNT_ROWS);
        } else if (call.type(0).is(TypeKind.NULL)) {
            throw refusal(call);
        }
        Expr counted = call.distinct() ? Keys.equality(call.argument(0)) : call.argument(0);
        return call.accumulate(type, AggregateKind.COUNT, counted);
    }

    private static Expr sum(Call call) {
        return call.accumulate(totalType(call), AggregateKind.SUM, call.argument(0));
    }

    private static TsqlType totalType(Call call) {
        TsqlType type = number(call).type();
        return switch (type.family()) {
            case DECIMAL -> TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale());
            case MONEY -> TsqlType.MONEY;
            case FLOAT -> TsqlType.FLOAT;
            default -> type.is(TypeKind.BIGINT) ? type : TsqlType.INT;
        };
    }

    /** The sum over the count, divided as the type divides: DuckDB's own average is a double. */
    private static Expr average(Call call) {
        Expr sum = sum(call);
        Expr count = count(call, TsqlType.BIGINT);
        TsqlType type = sum.type();
        return switch (type.family()) {
            case DECIMAL ->
                DecimalArithmetic.quotient(
                        sum, count, TsqlType.decimal(type.precision(), Math.max(type.scale(), LEAST_AVERAGE_SCALE)));
            case MONEY -> DecimalArithmetic.quotient(sum, count, type);
            case FLOAT -> Expr.sql(type, "{0} / {1}", sum, count);
            default -> Expr.sql(type, "{0} // {1}", sum, count).as(OperationKind.DIVIDE);
        };
    }

    private static Expr extreme(Call call, AggregateKind ofValues, AggregateKind byKey) {
        Expr value = call.argument(0);
        TsqlType type = value.type();
        if (type.is(TypeKind.BIT) || type.is(TypeKind.NULL)) {
            throw refusal(call);
        }
        Expr key = Keys.order(value);
        // Trailing spaces only break ties, so binary strings need no key.
        return key.equals(value) || (type.isString() && Keys.ordersByCodePoint(type))
                ? call.accumulate(type, ofValues, value)
                : call.accumulate(type, byKey, value, key);
    }

    private static Expr spread(Call call, AggregateKind kind) {
        return call.accumulate(TsqlType.FLOAT, kind, call.casts().implicit(number(call), TsqlType.FLOAT));
    }

    private static Expr number(Call call) {
        if (!call.type(0).isNumber() || call.type(0).is(TypeKind.NULL)) {
            throw refusal(call);
        }
        return call.argument(0);
    }

    private static SqlException refusal(Call call) {
        String type =
                call.type(0).is(TypeKind.NULL) ? "NULL" : call.type(0).kind().sqlName();
        return TypeError.INVALID_OPERAND.with(type, call.name().toLowerCase(Locale.ROOT));
    }
}
