package io.lakeport.plan.functions.library.json;

import io.lakeport.tsql.error.FunctionError;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code JSON_MODIFY}: one change to a text, whose other characters stay as they are. */
record JsonEditing(JsonText json, JsonPath path) {
    /** @param value as JSON; null removes a property, unless the path is strict */
    String apply(@Nullable String value) {
        json.whole();
        List<Object> steps = path.steps();
        String written = value == null ? "null" : value;
        Optional<JsonText.Member> target = json.find(steps);
        if (target.isPresent() && path.append()) {
            return json.of(target.get()).startsWith("[")
                    ? addTo(target.get(), written)
                    : unchanged(FunctionError.JSON_ARRAY_MISSING);
        } else if (steps.isEmpty()) {
            throw FunctionError.JSON_ROOT_NOT_MODIFIABLE.with();
        }
        Object last = steps.get(steps.size() - 1);
        Optional<JsonText.Member> parent = json.find(steps.subList(0, steps.size() - 1));
        if (target.isPresent()) {
            return value == null && !path.strict() && last instanceof String
                    ? remove(parent.orElseThrow(), target.get())
                    : replace(target.get().start(), target.get().end(), written);
        }
        boolean adds = !path.strict()
                && (value != null || path.append())
                && parent.isPresent()
                && json.of(parent.get()).startsWith("{");
        return adds && last instanceof String key
                ? addTo(parent.get(), JsonText.quote(key) + ":" + (path.append() ? "[" + written + "]" : written))
                : unchanged(FunctionError.JSON_PROPERTY_MISSING);
    }

    private String unchanged(FunctionError ifStrict) {
        path.missing(ifStrict);
        return json.text();
    }

    private String addTo(JsonText.Member container, String member) {
        return replace(
                container.end() - 1,
                container.end() - 1,
                (json.members(container).isEmpty() ? "" : ",") + member);
    }

    /** The comma before the property goes with it, or for the first property the one after. */
    private String remove(JsonText.Member object, JsonText.Member value) {
        List<JsonText.Member> members = json.members(object);
        int index = members.stream().map(JsonText.Member::start).toList().indexOf(value.start());
        int from = members.get(index).from();
        if (index > 0) {
            return replace(json.text().lastIndexOf(',', from), value.end(), "");
        }
        return replace(from, members.size() == 1 ? value.end() : json.text().indexOf(',', value.end()) + 1, "");
    }

    private String replace(int start, int end, String text) {
        return json.text().substring(0, start) + text + json.text().substring(end);
    }
}
