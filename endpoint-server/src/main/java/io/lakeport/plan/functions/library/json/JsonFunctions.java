package io.lakeport.plan.functions.library.json;

import static io.lakeport.plan.functions.BuiltIn.scalar;

import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.TypeKind.Family;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads, changes and builds JSON. */
public final class JsonFunctions {
    private static final int LONGEST_VALUE = 4000;

    static final BuiltIn ISJSON = scalar("ISJSON").takes(1, 2).is(call -> {
        String kind = call.size() > 1
                ? call.constant(1)
                        .map(word -> word.toString().toUpperCase(Locale.ROOT))
                        .orElse("NULL")
                : "";
        String openings = switch (kind) {
            case "" -> "{[";
            case "OBJECT" -> "{";
            case "ARRAY" -> "[";
            case "SCALAR" -> "\"-0123456789";
            case "VALUE" -> "{[\"-0123456789tfn";
            default -> throw FunctionError.UNKNOWN_OPTION.with(kind, "isjson");
        };
        return call.java(
                TsqlType.INT,
                List.of(Operands.strictText(call, 0)),
                row -> ifWellFormed(() -> openings.indexOf(row.text(0)
                                .charAt(new JsonText(row.text(0)).whole().start()))
                        >= 0));
    });

    static final BuiltIn JSON_PATH_EXISTS = scalar("JSON_PATH_EXISTS").takes(2).is(call -> {
        List<Expr> operands = textAndPath(call);
        Function<String, JsonPath> paths = JsonPath.reader(operands.get(1), false);
        return call.java(
                TsqlType.INT,
                operands,
                row -> ifWellFormed(() -> new JsonText(row.text(0))
                        .find(paths.apply(row.text(1)).steps())
                        .isPresent()));
    });

    static final BuiltIn JSON_VALUE = scalar("JSON_VALUE").takes(2).is(call -> {
        List<Expr> operands = textAndPath(call);
        Function<String, JsonPath> paths = JsonPath.reader(operands.get(1), false);
        TsqlType type = TsqlType.nvarchar(LONGEST_VALUE);
        JsonPath known = operands.get(1)
                .value()
                .map(Value::content)
                .map(text -> paths.apply((String) text))
                .orElse(null);
        if (known == null || known.strict() || !known.steps().stream().allMatch(String.class::isInstance)) {
            return call.java(type, operands, row -> value(row.text(0), paths.apply(row.text(1))));
        }
        List<Expr> textAndKeys = new ArrayList<>(operands.subList(0, 1));
        known.steps().forEach(key -> textAndKeys.add(Expr.constant(TsqlType.NVARCHAR_MAX, key)));
        return call.java(type, textAndKeys, row -> value(row.text(0), known)).as(OperationKind.FIELD);
    });

    static final BuiltIn JSON_QUERY = scalar("JSON_QUERY").takes(1, 2).is(call -> {
        List<Expr> operands = textAndPath(call);
        Function<String, JsonPath> paths = JsonPath.reader(operands.get(1), false);
        return Markup.JSON.mark(call.java(TsqlType.NVARCHAR_MAX, operands, row -> {
            JsonPath path = paths.apply(row.text(1));
            return path.container(path.find(row.text(0)));
        }));
    });

    static final BuiltIn JSON_MODIFY = scalar("JSON_MODIFY").takes(3).is(call -> {
        TsqlType type = call.type(2);
        if (!(type.isString() || type.isNumber() || type.is(TypeKind.BIT)) || type.family() == Family.MONEY) {
            throw call.invalidArgument(2);
        }
        List<Expr> operands = new ArrayList<>(textAndPath(call));
        operands.add(JsonValues.of(call.argument(2)));
        Function<String, JsonPath> paths = JsonPath.reader(operands.get(1), true);
        return Markup.JSON.mark(call.javaOnNulls(
                TsqlType.NVARCHAR_MAX,
                operands,
                row -> row.isNull(0) || row.isNull(1)
                        ? null
                        : new JsonEditing(new JsonText(row.text(0)), paths.apply(row.text(1)))
                                .apply(row.isNull(2) ? null : row.text(2))));
    });

    static final BuiltIn JSON_ARRAY =
            scalar("JSON_ARRAY").takes(0, Integer.MAX_VALUE).is(call -> build(call, false));
    static final BuiltIn JSON_OBJECT =
            scalar("JSON_OBJECT").takes(0, Integer.MAX_VALUE).is(call -> build(call, true));

    static final BuiltIn STRING_ESCAPE = scalar("STRING_ESCAPE")
            .takes(2)
            .is(call -> call.java(
                    TsqlType.NVARCHAR_MAX, List.of(Operands.text(call, 0), Operands.strictText(call, 1)), row -> {
                        if (!row.text(1).equalsIgnoreCase("json")) {
                            throw FunctionError.INVALID_ARGUMENT_VALUE.with(2);
                        }
                        return JsonText.escape(row.text(0));
                    }));

    private JsonFunctions() {}

    static List<Expr> textAndPath(Call call) {
        if (call.size() > 1 && call.type(1).is(TypeKind.NULL)) {
            throw call.invalidArgument(1);
        }
        return List.of(
                Operands.strictText(call, 0),
                call.size() > 1 ? Operands.strictText(call, 1) : Expr.constant(TsqlType.nvarchar(1), "$"));
    }

    private static @Nullable String value(String json, JsonPath path) {
        String value = path.scalar(path.find(json));
        return value != null && value.length() > LONGEST_VALUE
                ? path.missing(FunctionError.JSON_VALUE_TOO_LONG)
                : value;
    }

    private static long ifWellFormed(BooleanSupplier test) {
        try {
            return test.getAsBoolean() ? 1 : 0;
        } catch (SqlException e) {
            if (e.is(FunctionError.MALFORMED_JSON)) {
                return 0;
            }
            throw e;
        }
    }

    private static Expr build(Call call, boolean keyed) {
        int stride = keyed ? 2 : 1;
        boolean keepsNulls = !call.ignoreNulls();
        List<Expr> operands = IntStream.range(0, call.size())
                .mapToObj(i -> keyed && i % 2 == 0 ? Operands.text(call, i) : JsonValues.of(call.argument(i)))
                .toList();
        return Markup.JSON.mark(call.javaOnNulls(TsqlType.NVARCHAR_MAX, operands, row -> {
            StringJoiner json = new StringJoiner(",", keyed ? "{" : "[", keyed ? "}" : "]");
            for (int i = stride - 1; i < row.size(); i += stride) {
                if (keyed && row.isNull(i - 1)) {
                    throw FunctionError.JSON_NULL_KEY.with();
                } else if (!row.isNull(i) || keepsNulls) {
                    json.add((keyed ? JsonText.quote(row.text(i - 1)) + ":" : "")
                            + (row.isNull(i) ? "null" : row.text(i)));
                }
            }
            return json.toString();
        }));
    }
}
