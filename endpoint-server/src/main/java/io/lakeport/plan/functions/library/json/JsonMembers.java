package io.lakeport.plan.functions.library.json;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the members of JSON that Lakeport presents as columns. Numbers stay as they were written. */
public final class JsonMembers {
    private JsonMembers() {}

    /** A {@code String} for each key of a path, and an {@code Integer} for each index. */
    public static List<Object> steps(String path) {
        return JsonPath.parse(path, false).steps();
    }

    public static boolean isStrict(String path) {
        return JsonPath.parse(path, false).strict();
    }

    /** A scalar as plain text, and an object or array as JSON. */
    public static @Nullable String text(String json, List<Object> steps) {
        JsonText text = new JsonText(json);
        return JsonText.isContainer(json.stripLeading())
                ? text.find(steps).map(text::of).map(JsonText::plain).orElse(null)
                : null;
    }

    /** The JSON of each value in an array. */
    static List<String> elements(String array) {
        JsonText text = new JsonText(array);
        return text.members(text.whole()).stream().map(text::of).toList();
    }

    /**
     * {@link #text(String, List)} in a plan. DuckDB would write fractions and containers its own way, so Java finds those.
     *
     * @param isValid whether the text is sure to be JSON, as DuckDB needs it to be
     */
    public static Expr text(Expr json, List<Object> steps, boolean isValid) {
        String path = steps.stream()
                .map(step -> step instanceof String key ? "." + JsonText.quote(key) : "[" + step + "]")
                .collect(Collectors.joining("", "$", ""));
        boolean isPlain =
                isValid && steps.stream().allMatch(step -> step.toString().matches("[\\w -]+"));
        String found = "json_extract_string({0}, {1})";
        return Expr.java(
                "json member " + path,
                TsqlType.VARCHAR_MAX,
                List.of(json, Expr.constant(TsqlType.VARCHAR_MAX, path)),
                isPlain
                        ? "CASE WHEN regexp_matches(" + found + ", '^(-?[0-9]+[.eE]|[\\[\\x7b])') THEN "
                                + Operation.Java.CALL + " ELSE " + found + " END"
                        : Operation.Java.CALL,
                row -> text(row.text(0), steps));
    }

    /** Gives each key of an object, with the JSON of its value. */
    public static void forEach(String object, BiConsumer<String, String> member) {
        JsonText text = new JsonText(object);
        text.members(text.whole()).forEach(found -> member.accept(found.key(), text.of(found)));
    }

    /** A value as plain text, or null for JSON's null. */
    public static @Nullable String plain(String json) {
        return JsonText.plain(json);
    }
}
