package io.lakeport.plan.functions.library.json;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;

/** Writes SQL values as JSON. */
final class JsonValues {
    private JsonValues() {}

    /** The value's JSON, or SQL's null. */
    static Expr of(Expr value) {
        TsqlType type = value.type();
        return Markup.JSON.marks(value.node())
                ? value
                : Expr.java("json", TsqlType.NVARCHAR_MAX, List.of(value), row -> write(row.get(0), type));
    }

    private static String write(Object value, TsqlType type) {
        if (value instanceof Value held) {
            return write(requireNonNull(held.content()), held.type());
        } else if (value instanceof Boolean bit) {
            return bit.toString();
        }
        String text = Markup.text(value, type);
        // JSON has no number for NaN or infinity.
        return type.isNumber() && !(value instanceof Double real && !Double.isFinite(real))
                ? text
                : JsonText.quote(text);
    }
}
