package io.lakeport.plan.functions.library.json;

import static java.util.Objects.requireNonNull;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a query's rows for {@code FOR JSON}. */
public final class ForJson {
    /** Stands between the objects of one row's tables, and between rows, until they are nested. */
    public static final String BETWEEN_LEVELS = "\1";

    public static final String BETWEEN_ROWS = "\2";

    private static final int DEEPEST = 128;

    /** A column's value, or else an object. */
    private record Property(int column, Map<String, Property> members) {}

    private ForJson() {}

    /** One row as an object. With {@code dotted}, a name such as {@code a.b} makes a nested one. */
    public static Expr object(List<String> names, List<Expr> values, boolean dotted, boolean includeNulls) {
        Property root = new Property(-1, new LinkedHashMap<>());
        List<String> previous = List.of();
        for (int column = 0; column < names.size(); column++) {
            String name = names.get(column);
            List<String> steps = dotted ? List.of(name.split("\\.", -1)) : List.of(name);
            if (name.isEmpty()) {
                throw FunctionError.JSON_COLUMN_UNNAMED.with();
            } else if (steps.contains("") || steps.size() > DEEPEST) {
                throw FunctionError.JSON_PROPERTY_INVALID.with(name);
            }
            Property parent = root;
            for (int i = 0; i < steps.size(); i++) {
                boolean last = i == steps.size() - 1;
                boolean stillOpen = !last
                        && previous.size() > i + 1
                        && previous.subList(0, i + 1).equals(steps.subList(0, i + 1));
                String key = JsonText.quote(steps.get(i)) + ":";
                if (!stillOpen
                        && parent.members().put(key, new Property(last ? column : -1, new LinkedHashMap<>())) != null) {
                    throw FunctionError.JSON_PROPERTY_CONFLICT.with(name);
                }
                parent = requireNonNull(parent.members().get(key));
            }
            previous = steps;
        }
        String identity = "for json " + dotted + includeNulls
                + names.stream().map(JsonText::quote).toList();
        return Expr.javaOnNulls(
                identity,
                TsqlType.NVARCHAR_MAX,
                values.stream().map(JsonValues::of).toList(),
                row -> write(root, row, includeNulls));
    }

    /** {@code AUTO}: neighbouring rows that agree on a table share its object, which lists those of the next table. */
    public static Expr nested(Expr rows, List<String> tables) {
        return Expr.java(
                "for json auto " + tables.stream().map(JsonText::quote).toList(),
                TsqlType.NVARCHAR_MAX,
                List.of(rows),
                all -> nest(
                        Arrays.stream(all.text(0).split(BETWEEN_ROWS))
                                .map(row -> row.split(BETWEEN_LEVELS))
                                .toList(),
                        tables,
                        0));
    }

    public static Expr enclosed(Expr objects, @Nullable String root, boolean inArray) {
        if (root != null && !inArray) {
            throw FunctionError.JSON_ROOT_WITHOUT_ARRAY.with();
        } else if (!inArray) {
            return objects;
        }
        return Markup.JSON.mark(
                root == null
                        ? Markup.between("[", objects, "]")
                        : Markup.between("{" + JsonText.quote(root) + ":[", objects, "]}"));
    }

    private static String nest(List<String[]> rows, List<String> tables, int level) {
        StringJoiner objects = new StringJoiner(",");
        boolean innermost = level == tables.size() - 1;
        int start = 0;
        while (start < rows.size()) {
            String object = rows.get(start)[level];
            int end = start + 1;
            while (!innermost && end < rows.size() && rows.get(end)[level].equals(object)) {
                end++;
            }
            objects.add(
                    innermost
                            ? object
                            : object.substring(0, object.length() - 1) + (object.equals("{}") ? "" : ",")
                                    + JsonText.quote(tables.get(level + 1)) + ":["
                                    + nest(rows.subList(start, end), tables, level + 1) + "]}");
            start = end;
        }
        return objects.toString();
    }

    private static String write(Property object, Arguments row, boolean includeNulls) {
        StringJoiner json = new StringJoiner(",", "{", "}");
        object.members().forEach((key, property) -> {
            if (property.column() < 0) {
                String inner = write(property, row, includeNulls);
                if (!inner.equals("{}")) {
                    json.add(key + inner);
                }
            } else if (includeNulls || !row.isNull(property.column())) {
                json.add(key + (row.isNull(property.column()) ? "null" : row.text(property.column())));
            }
        });
        return json.toString();
    }
}
