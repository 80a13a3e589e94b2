package io.lakeport.catalog.security;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.types.TsqlType;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL Server's masking functions. NULL stays NULL under all of them. */
public final class MaskFunction {
    private static final String NUMBER = "\\s*(-?\\d{1,38}(?:\\.\\d{1,38})?)\\s*";
    private static final Pattern CALL = Pattern.compile("(?is)\\s*(default|email|random|partial)\\s*\\((.*)\\)\\s*");
    private static final Pattern RANDOM = Pattern.compile(NUMBER + "," + NUMBER);
    private static final Pattern PARTIAL =
            Pattern.compile("(?s)\\s*(\\d{1,9})\\s*,\\s*\"([^\"]*)\"\\s*,\\s*(\\d{1,9})\\s*");

    private MaskFunction() {}

    public static void check(String function, String name, TsqlType type) {
        apply(function, name, Expr.column(0, type, true), new Casts(ConversionOptions.DEFAULT));
    }

    /** The masked form of a column. It raises an error if the function is malformed or does not suit the type. */
    public static Expr apply(String function, String name, Expr column, Casts casts) {
        Matcher call = CALL.matcher(function);
        if (!call.matches()) {
            throw DefinitionError.INVALID_MASK.with(name);
        }
        String kind = call.group(1).toLowerCase(Locale.ROOT);
        TsqlType type = column.type();
        if (!kind.equals("default") && !(kind.equals("random") ? type.isNumber() : type.isString())) {
            throw DefinitionError.MASK_TYPE.with(name, kind);
        }
        Matcher arguments = (kind.equals("random")
                        ? RANDOM
                        : kind.equals("partial") ? PARTIAL : Pattern.compile("\\s*"))
                .matcher(call.group(2));
        if (!arguments.matches()) {
            throw DefinitionError.INVALID_MASK.with(name);
        }
        UnaryOperator<Expr> fit = value -> casts.explicit(value, type);
        Expr masked = switch (kind) {
            case "email" -> fit.apply(Expr.sql(TsqlType.VARCHAR_MAX, "left({0}, 1) || 'XXX@XXXX.com'", column));
            case "partial" ->
                fit.apply(partial(
                        column,
                        Integer.parseInt(arguments.group(1)),
                        arguments.group(2),
                        Integer.parseInt(arguments.group(3))));
            case "random" ->
                fit.apply(random(new BigDecimal(arguments.group(1)), new BigDecimal(arguments.group(2)), type, name));
            default -> blank(column, casts);
        };
        return Logic.choose(Logic.isNull(column), Expr.constant(type, null), masked);
    }

    /** What {@code default()} shows. It suits every type. */
    public static Expr blank(Expr column, Casts casts) {
        TsqlType type = column.type();
        if (type.isBytes()) {
            return casts.explicit(Expr.constant(TsqlType.varbinary(1), new byte[1]), type);
        }
        String text = switch (type.family()) {
            case STRING -> "XXXX";
            case GUID -> new UUID(0, 0).toString();
            case XML -> "<masked/>";
            default -> type.isTemporal() ? "1900-01-01" : "0";
        };
        return casts.explicit(Expr.constant(TsqlType.VARCHAR_MAX, text), type);
    }

    /** A value that is too short to hide anything between its ends shows only the padding. */
    private static Expr partial(Expr column, int prefix, String padding, int suffix) {
        String ends = "left({0}, " + prefix + ") || {1} || right({0}, " + suffix + ")";
        return Expr.sql(
                TsqlType.VARCHAR_MAX,
                "CASE WHEN length({0}) > " + (prefix + suffix) + " THEN " + ends + " ELSE {1} END",
                column,
                Expr.constant(TsqlType.VARCHAR_MAX, padding));
    }

    private static Expr random(BigDecimal low, BigDecimal high, TsqlType type, String name) {
        if (low.compareTo(high) > 0) {
            throw DefinitionError.INVALID_MASK.with(name);
        }
        Expr from = Expr.constant(TsqlType.FLOAT, low.doubleValue());
        Expr span = Expr.constant(TsqlType.FLOAT, high.subtract(low).doubleValue());
        return Expr.sql(
                        TsqlType.FLOAT,
                        type.isInteger() ? "{0} + floor(random() * ({1} + 1))" : "{0} + random() * {1}",
                        from,
                        span)
                .as(OperationKind.RANDOM);
    }
}
