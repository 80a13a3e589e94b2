package io.lakeport.plan.functions.library.math;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Roots, logarithms and trigonometry, all in {@code float}. */
public final class FloatFunctions {
    private static final String FINITE = "isfinite({0})";
    private static final String UNIT = "{0} BETWEEN -1 AND 1";

    static final BuiltIn PI = scalar("PI").is(call -> Expr.constant(TsqlType.FLOAT, Math.PI));
    static final BuiltIn SQRT = unary("SQRT", "{0} >= 0", "sqrt({0})", Math::sqrt);
    static final BuiltIn SQUARE = unary("SQUARE", "abs({0}) < 1e150", "{0} * {0}", number -> number * number);
    static final BuiltIn EXP = unary("EXP", "{0} < 700", "exp({0})", FloatFunctions::exp);
    static final BuiltIn LOG10 = unary("LOG10", "{0} > 0", "log10({0})", number -> Math.log10(positive(number)));
    static final BuiltIn SIN = unary("SIN", FINITE, "sin({0})", Math::sin);
    static final BuiltIn COS = unary("COS", FINITE, "cos({0})", Math::cos);
    static final BuiltIn TAN = unary("TAN", FINITE, "tan({0})", Math::tan);
    static final BuiltIn COT = unary(
            "COT",
            FINITE + " AND abs({0}) > 1e-300",
            "1 / tan({0})",
            angle -> angle == 0 ? Double.NaN : 1 / Math.tan(angle));
    static final BuiltIn ASIN = unary("ASIN", UNIT, "asin({0})", Math::asin);
    static final BuiltIn ACOS = unary("ACOS", UNIT, "acos({0})", Math::acos);
    static final BuiltIn ATAN = unary("ATAN", FINITE, "atan({0})", Math::atan);

    static final BuiltIn ATN2 = scalar("ATN2")
            .takes(2)
            .is(call -> call.java(
                    TsqlType.FLOAT,
                    floats(call),
                    orJava("{0} <> 0 OR {1} <> 0", "atan2({0}, {1})"),
                    row -> row.real(0) == 0 && row.real(1) == 0
                            ? finite(Double.NaN)
                            : Math.atan2(row.real(0), row.real(1))));

    static final BuiltIn LOG = scalar("LOG").takes(1, 2).is(call -> {
        String shortcut =
                call.size() == 1 ? orJava("{0} > 0", "ln({0})") : orJava("{0} > 0 AND {1} > 1", "ln({0}) / ln({1})");
        return call.java(
                TsqlType.FLOAT,
                floats(call),
                shortcut,
                row -> Math.log(positive(row.real(0)))
                        / (row.size() == 1 ? 1 : Math.log(positive(row.real(1) == 1 ? 0 : row.real(1)))));
    });

    private FloatFunctions() {}

    /** SQL Server computes neither NaN nor infinity. */
    static double finite(double result) {
        if (Double.isNaN(result)) {
            throw DataError.INVALID_FLOAT_OPERATION.with();
        } else if (Double.isInfinite(result)) {
            throw DataError.ARITHMETIC_OVERFLOW.with("expression", "float");
        }
        return result;
    }

    private static double exp(double exponent) {
        // Some JVMs miss the nearest float to e by its last bit.
        return exponent == 1 ? Math.E : Math.exp(exponent);
    }

    private static double positive(double number) {
        return number <= 0 ? finite(Double.NaN) : number;
    }

    private static List<Expr> floats(Call call) {
        return IntStream.range(0, call.size())
                .mapToObj(i -> call.as(i, TsqlType.FLOAT))
                .toList();
    }

    /** A NaN or infinity that a table holds passes through. */
    private static BuiltIn unary(String name, String domain, String template, DoubleUnaryOperator function) {
        return scalar(name)
                .takes(1)
                .is(call -> call.java(TsqlType.FLOAT, floats(call), orJava(domain, template), row -> {
                    double result = function.applyAsDouble(row.real(0));
                    return Double.isFinite(row.real(0)) ? finite(result) : result;
                }));
    }
}
