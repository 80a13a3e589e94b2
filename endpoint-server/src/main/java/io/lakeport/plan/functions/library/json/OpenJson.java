package io.lakeport.plan.functions.library.json;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.plan.operators.Casts;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code OPENJSON}: a row for each member of an object or array, and the columns that are read from one. */
public final class OpenJson {
    /** Control characters, which JSON holds only escaped. */
    private static final String BETWEEN_ROWS = "\1";

    private static final char AFTER_KEY = '\2';

    private OpenJson() {}

    /** The rows, as text for the other methods. With a schema, an object is one row. */
    public static Expr rows(Call call, boolean hasSchema) {
        List<Expr> operands = JsonFunctions.textAndPath(call);
        Function<String, JsonPath> paths = JsonPath.reader(operands.get(1), false);
        Expr all = Expr.java("openjson " + hasSchema, TsqlType.NVARCHAR_MAX, operands, row -> {
            JsonPath path = paths.apply(row.text(1));
            String found = path.find(row.text(0));
            if (found == null || !JsonText.isContainer(found)) {
                return path.missing(FunctionError.JSON_NOT_OPENABLE);
            } else if (hasSchema && found.startsWith("{")) {
                return found;
            }
            JsonText json = new JsonText(found);
            String rows = json.members(new JsonText.Member(0, "", 0, found.length())).stream()
                    .map(member -> (hasSchema ? "" : JsonText.quote(member.key()) + AFTER_KEY) + json.of(member))
                    .collect(Collectors.joining(BETWEEN_ROWS));
            return rows.isEmpty() ? null : rows;
        });
        return Expr.sql(TsqlType.NVARCHAR_MAX, "unnest(string_split({0}, chr(1)))", all)
                .as(OperationKind.UNNEST);
    }

    public static Expr key(Expr row) {
        TsqlType type = TsqlType.nvarchar(4000).collated(Collation.BINARY, Collation.Strength.IMPLICIT);
        return Expr.java(
                "openjson key",
                type,
                List.of(row),
                entry -> JsonText.unquote(
                        entry.text(0).substring(0, entry.text(0).indexOf(AFTER_KEY))));
    }

    public static Expr value(Expr row) {
        return Expr.java("openjson value", TsqlType.NVARCHAR_MAX, List.of(row), entry -> JsonText.plain(json(entry)));
    }

    public static Expr type(Expr row) {
        return Expr.java("openjson type", TsqlType.TINYINT, List.of(row), entry -> switch (json(entry)
                .charAt(0)) {
            case 'n' -> 0L;
            case '"' -> 1L;
            case 't', 'f' -> 3L;
            case '[' -> 4L;
            case '{' -> 5L;
            default -> 2L;
        });
    }

    /** A column of the schema. Without a path it reads the property of its own name. */
    public static Expr column(
            Expr row, String name, @Nullable String written, TsqlType type, boolean asJson, Casts casts) {
        if (asJson && !(type.is(TypeKind.NVARCHAR) && type.isMax())) {
            throw FunctionError.AS_JSON_TYPE.with();
        }
        JsonPath path = written == null ? new JsonPath(false, false, List.of(name)) : JsonPath.parse(written, false);
        Expr text = Expr.java(
                "openjson " + asJson + path.strict() + (written == null ? JsonText.quote(name) : written),
                TsqlType.NVARCHAR_MAX,
                List.of(row),
                entry -> {
                    String json = entry.text(0);
                    String found = path.steps().isEmpty()
                            ? json
                            : JsonText.isContainer(json)
                                    ? path.find(json)
                                    : path.missing(FunctionError.JSON_PROPERTY_MISSING);
                    return asJson ? path.container(found) : path.scalar(found);
                });
        if (asJson) {
            return Markup.JSON.mark(text.retyped(type));
        }
        return casts.explicit(
                type.isBytes()
                        ? Expr.java("from base64", TsqlType.VARBINARY_MAX, List.of(text), OpenJson::decode)
                        : text,
                type);
    }

    private static byte[] decode(Arguments entry) {
        try {
            return Base64.getDecoder().decode(entry.text(0));
        } catch (IllegalArgumentException e) {
            throw FunctionError.NOT_BASE64.with().causedBy(e);
        }
    }

    private static String json(Arguments entry) {
        return entry.text(0).substring(entry.text(0).indexOf(AFTER_KEY) + 1);
    }
}
