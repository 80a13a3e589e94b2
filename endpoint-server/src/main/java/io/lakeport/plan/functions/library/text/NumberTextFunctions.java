package io.lakeport.plan.functions.library.text;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.convert.MessageFormat;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Numbers as text, without a culture. */
public final class NumberTextFunctions {
    private static final int LONGEST = 8000;
    private static final int MOST_DECIMALS = 16;
    private static final MathContext FLOAT_DIGITS = new MathContext(17, RoundingMode.HALF_UP);

    static final BuiltIn STR = scalar("STR").takes(1, 3).is(call -> {
        Expr length = call.size() > 1 ? call.as(1, TsqlType.INT) : Expr.integer(10);
        Expr decimals = call.size() > 2 ? call.as(2, TsqlType.INT) : Expr.integer(0);
        TsqlType type = Operands.textType(
                List.of(), Math.max(1, Operands.knownInteger(length).orElse(Long.MAX_VALUE)));
        return call.java(
                type,
                List.of(call.as(0, TsqlType.FLOAT), length, decimals),
                row -> str(row.real(0), (int) row.integer(1), (int) row.integer(2)));
    });

    /** Whether any number type would take the text, which is why {@code '$'} and {@code '1e3'} pass. */
    static final BuiltIn ISNUMERIC = scalar("ISNUMERIC").takes(1).is(call -> {
        TsqlType type = call.type(0);
        if (type.isTemporal() && !type.is(TypeKind.DATETIME) && !type.is(TypeKind.SMALLDATETIME)) {
            throw call.invalidArgument(0);
        }
        Expr exact = call.javaOnNulls(TsqlType.INT, call.arguments(), row -> {
            boolean numeric = !row.isNull(0)
                    && (type.isString() ? isNumeric(row.text(0)) : type.isNumber() || type.is(TypeKind.BIT));
            return numeric ? 1L : 0L;
        });
        Expr text = call.argument(0);
        return (type.isString() && text.value().isEmpty() && RexUtil.isDeterministic(text.node())
                        ? Logic.choose(Expr.sql(TsqlType.BIT, Casts.IS_PLAIN_NUMBER, text), Expr.integer(1), exact)
                        : exact)
                .withNullable(false);
    });

    static final BuiltIn FORMATMESSAGE = scalar("FORMATMESSAGE").takes(1, 21).is(call -> {
        if (call.type(0).isNumber() && !call.type(0).is(TypeKind.NULL)) {
            throw ServerError.UNSUPPORTED.with("FORMATMESSAGE with a message number");
        }
        Operands.strictText(call, 0);
        List<TsqlType> types = call.types();
        return call.javaOnNulls(
                TsqlType.nvarchar(MessageFormat.LONGEST),
                call.arguments(),
                row -> row.isNull(0)
                        ? null
                        : MessageFormat.format(
                                row.text(0),
                                IntStream.range(1, row.size())
                                        .mapToObj(i -> new Value(types.get(i), row.values()[i]))
                                        .toList()));
    });

    private NumberTextFunctions() {}

    /** Decimals give way until the number fits. */
    private static @Nullable String str(double number, int length, int decimals) {
        if (length < 1 || length > LONGEST || decimals < 0) {
            return null;
        }
        for (int scale = Math.min(decimals, MOST_DECIMALS); scale >= 0 && Double.isFinite(number); scale--) {
            String text = (number < 0 ? "-" : "")
                    + new BigDecimal(Math.abs(number))
                            .round(FLOAT_DIGITS)
                            .setScale(scale, RoundingMode.HALF_UP)
                            .toPlainString();
            if (text.length() <= length) {
                return " ".repeat(length - text.length()) + text;
            }
        }
        return "*".repeat(length);
    }

    private static boolean isNumeric(String text) {
        if (text.chars().allMatch(character -> character == ' ')) {
            return false;
        }
        return text.isBlank() || converts(text, TsqlType.FLOAT) || converts(text, TsqlType.MONEY);
    }

    private static boolean converts(String text, TsqlType to) {
        try {
            Conversions.convert(text, TsqlType.VARCHAR_MAX, to, ConversionOptions.DEFAULT);
            return true;
        } catch (SqlException e) {
            return false;
        }
    }
}
