package io.lakeport.plan.functions.library.math;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Functions whose result has the type of their number. */
public final class RoundingFunctions {
    /** Beyond this many digits on either side of the point, no number has any. */
    private static final int FARTHEST_DIGIT = 400;

    private static final int MOST_NATIVE_DIGITS = 15;
    private static final TsqlType ANGLE = TsqlType.decimal(38, 18);

    static final BuiltIn ABS =
            scalar("ABS").takes(1).is(call -> unary(call, "abs({0})", Math::abs, BigDecimal::abs, false));
    static final BuiltIn SIGN = scalar("SIGN")
            .takes(1)
            .is(call -> unary(call, "sign({0})", Math::signum, number -> BigDecimal.valueOf(number.signum()), false));
    static final BuiltIn CEILING = scalar("CEILING")
            .takes(1)
            .is(call -> unary(call, "ceil({0})", Math::ceil, number -> number.setScale(0, RoundingMode.CEILING), true));
    static final BuiltIn FLOOR = scalar("FLOOR")
            .takes(1)
            .is(call -> unary(call, "floor({0})", Math::floor, number -> number.setScale(0, RoundingMode.FLOOR), true));

    static final BuiltIn ROUND = scalar("ROUND").takes(2, 3).is(call -> {
        Expr number = number(call);
        TsqlType type = number.type();
        if (call.type(1).isString()) {
            throw call.invalidArgument(1);
        }
        Expr digits = call.as(1, TsqlType.INT);
        Expr cut = call.size() > 2 ? call.as(2, TsqlType.INT) : Expr.integer(0);
        long known = Operands.knownInteger(cut).equals(Optional.of(0L))
                ? Operands.knownInteger(digits).orElse(-1L)
                : -1;
        return call.java(type, List.of(number, digits, cut), nativeRound(type, known), row -> {
            int scale = (int) Math.max(-FARTHEST_DIGIT, Math.min(row.integer(1), FARTHEST_DIGIT));
            RoundingMode mode = row.integer(2) == 0 ? RoundingMode.HALF_UP : RoundingMode.DOWN;
            if (row.get(0) instanceof Double real) {
                return Double.isFinite(real)
                        ? FloatFunctions.finite(
                                new BigDecimal(real).setScale(scale, mode).doubleValue())
                        : real;
            }
            return fit(row.decimal(0).setScale(scale, mode), type);
        });
    });

    static final BuiltIn POWER = scalar("POWER").takes(2).is(call -> {
        TsqlType base = number(call).type();
        Expr power = call.java(
                TsqlType.FLOAT,
                List.of(call.as(0, TsqlType.FLOAT), call.as(1, TsqlType.FLOAT)),
                orJava("{0} > 0 AND isfinite(pow({0}, {1}))", "pow({0}, {1})"),
                row -> power(row.real(0), row.real(1)));
        return call.casts()
                .explicit(
                        power,
                        base.is(TypeKind.DECIMAL) ? TsqlType.decimal(TsqlType.MAX_PRECISION, base.scale()) : base);
    });

    static final BuiltIn DEGREES = scalar("DEGREES").takes(1).is(call -> angle(call, 180 / Math.PI));
    static final BuiltIn RADIANS = scalar("RADIANS").takes(1).is(call -> angle(call, Math.PI / 180));

    private RoundingFunctions() {}

    /** The first argument, in the widest type of its family; what is no number becomes a {@code float}. */
    private static Expr number(Call call) {
        return call.as(
                0,
                switch (call.type(0).kind()) {
                    case TINYINT, SMALLINT, INT -> TsqlType.INT;
                    case BIGINT, DECIMAL -> call.type(0);
                    case SMALLMONEY, MONEY -> TsqlType.MONEY;
                    default -> TsqlType.FLOAT;
                });
    }

    private static Expr unary(
            Call call,
            String template,
            DoubleUnaryOperator approximate,
            UnaryOperator<BigDecimal> exact,
            boolean toWhole) {
        Expr number = number(call);
        if (toWhole && number.type().isInteger()) {
            return number.value().map(Expr::constant).orElse(number);
        }
        TsqlType type = toWhole && number.type().is(TypeKind.DECIMAL)
                ? TsqlType.decimal(number.type().precision(), 0)
                : number.type();
        return call.java(
                type,
                List.of(number),
                template,
                row -> row.get(0) instanceof Double real
                        ? (Object) approximate.applyAsDouble(real)
                        : fit(exact.apply(row.decimal(0)), type));
    }

    private static String nativeRound(TsqlType type, long digits) {
        if (digits < 0 || digits > MOST_NATIVE_DIGITS) {
            return Operation.Java.CALL;
        } else if (type.isExactNumber()) {
            return digits >= type.scale() ? "{0}" : "round({0}, " + digits + ")";
        }
        // Scaling a float can move it across a half, so those near one are left to exact arithmetic.
        String scaled = "({0} * 1e" + digits + ")";
        return orJava(
                "abs(" + scaled + ") < 1e12 AND abs(abs(" + scaled + " - trunc(" + scaled + ")) - 0.5) > 0.001",
                "CAST(round(" + scaled + ") AS BIGINT) / 1e" + digits);
    }

    private static Object fit(BigDecimal number, TsqlType type) {
        try {
            return Conversions.convert(
                    number, TsqlType.decimal(TsqlType.MAX_PRECISION, type.scale()), type, ConversionOptions.DEFAULT);
        } catch (SqlException e) {
            throw DataError.ARITHMETIC_OVERFLOW
                    .with("expression", type.is(TypeKind.DECIMAL) ? "numeric" : type)
                    .causedBy(e);
        }
    }

    private static double power(double base, double exponent) {
        if (base == 0 && exponent < 0) {
            throw DataError.DIVIDE_BY_ZERO.with();
        }
        double result = Math.pow(base, exponent);
        return Double.isFinite(base) && Double.isFinite(exponent) ? FloatFunctions.finite(result) : result;
    }

    private static Expr angle(Call call, double factor) {
        TsqlType type = number(call).type();
        Expr product = call.java(
                TsqlType.FLOAT,
                List.of(call.as(0, TsqlType.FLOAT), Expr.constant(TsqlType.FLOAT, factor)),
                orJava("abs({0}) < 1e300", "{0} * {1}"),
                row -> Double.isFinite(row.real(0)) ? FloatFunctions.finite(row.real(0) * factor) : row.real(0));
        return call.casts().explicit(product, type.is(TypeKind.DECIMAL) ? ANGLE : type);
    }
}
