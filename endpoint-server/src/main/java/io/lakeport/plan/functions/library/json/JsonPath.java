package io.lakeport.plan.functions.library.json;

import io.lakeport.plan.Expr;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path such as {@code strict $.lines[0]."unit price"}.
 *
 * @param steps a {@code String} for each key, and an {@code Integer} for each index
 */
record JsonPath(boolean append, boolean strict, List<Object> steps) {
    /** Two characters can make a step. */
    private static final long BYTES_PER_CHARACTER = 32;

    private static final Pattern HEAD =
            Pattern.compile("\\s*+(append\\s++)?(?:(strict|lax)\\s++)?\\$", Pattern.CASE_INSENSITIVE);
    private static final Pattern STEP = Pattern.compile(
            "\\s*+(?:\\.\\s*+([\\p{L}_][\\p{L}\\p{N}_]*+)|\\.\\s*+(\"(?:[^\"\\\\\\x00-\\x1f]|\\\\[\"\\\\/bfnrt]|\\\\u\\p{XDigit}{4})*+\")|\\[\\s*+(\\d{1,9})\\s*+])");

    /** Reads the path of each row, or only once if the operand is a constant. */
    static Function<String, JsonPath> reader(Expr path, boolean mayAppend) {
        if (path.value().map(Value::content).orElse(null) instanceof String text) {
            JsonPath known = parse(text, mayAppend);
            MemoryContext.current().add(Sizes.of(known.steps()));
            return unused -> known;
        }
        return text -> parse(text, mayAppend);
    }

    static JsonPath parse(String text, boolean mayAppend) {
        MemoryContext.current().needWorkspace(BYTES_PER_CHARACTER * text.length());
        Matcher head = HEAD.matcher(text);
        if (!head.lookingAt() || (head.group(1) != null && !mayAppend)) {
            throw malformed(text, 0);
        }
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        int length = text.stripTrailing().length();
        for (int at = head.end(); at < length; at = step.end()) {
            if (!step.region(at, length).lookingAt()) {
                throw malformed(text, at + (text.charAt(at) == '.' || text.charAt(at) == '[' ? 1 : 0));
            } else if (step.group(3) != null) {
                steps.add(Integer.valueOf(step.group(3)));
            } else {
                steps.add(step.group(1) != null ? step.group(1) : JsonText.unquote(step.group(2)));
            }
        }
        return new JsonPath(head.group(1) != null, "strict".equalsIgnoreCase(head.group(2)), steps);
    }

    /** The JSON of the value that the path leads to. */
    @Nullable
    String find(String json) {
        JsonText text = new JsonText(json);
        String found = text.find(steps).map(text::of).orElse(null);
        return found == null ? missing(FunctionError.JSON_PROPERTY_MISSING) : found;
    }

    /** What the path found, if that is a single value, as plain text. */
    @Nullable
    String scalar(@Nullable String found) {
        return found == null
                ? null
                : JsonText.isContainer(found) ? missing(FunctionError.JSON_SCALAR_MISSING) : JsonText.plain(found);
    }

    /** What the path found, if that is an object or an array. */
    @Nullable
    String container(@Nullable String found) {
        return found == null || JsonText.isContainer(found) ? found : missing(FunctionError.JSON_CONTAINER_MISSING);
    }

    /** What a lax path takes as null is an error for a strict one. */
    @Nullable
    String missing(FunctionError error) {
        if (strict) {
            throw error.with();
        }
        return null;
    }

    private static SqlException malformed(String text, int position) {
        return FunctionError.MALFORMED_JSON_PATH.with(position < text.length() ? text.charAt(position) : '.', position);
    }
}
