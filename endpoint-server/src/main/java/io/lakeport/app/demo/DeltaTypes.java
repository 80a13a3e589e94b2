package io.lakeport.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Translates DuckDB's type names into the JSON of a Delta schema. */
final class DeltaTypes {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final Map<String, String> PRIMITIVES = Map.ofEntries(
            Map.entry("BOOLEAN", "boolean"),
            Map.entry("TINYINT", "byte"),
            Map.entry("SMALLINT", "short"),
            Map.entry("INTEGER", "integer"),
            Map.entry("BIGINT", "long"),
            Map.entry("FLOAT", "float"),
            Map.entry("DOUBLE", "double"),
            Map.entry("VARCHAR", "string"),
            Map.entry("BLOB", "binary"),
            Map.entry("DATE", "date"),
            Map.entry("TIMESTAMP", "timestamp_ntz"),
            Map.entry("TIMESTAMP WITH TIME ZONE", "timestamp"));

    private DeltaTypes() {}

    /** @param columns DuckDB's type for each name */
    static ObjectNode struct(Map<String, String> columns) {
        ObjectNode struct = JSON.objectNode().put("type", "struct");
        ArrayNode fields = struct.putArray("fields");
        columns.forEach((name, type) -> fields.addObject()
                .put("name", name)
                .<ObjectNode>set("type", of(type))
                .put("nullable", true)
                .putObject("metadata"));
        return struct;
    }

    static JsonNode of(String type) {
        if (type.endsWith("[]")) {
            return JSON.objectNode()
                    .put("type", "array")
                    .put("containsNull", true)
                    .set("elementType", of(type.substring(0, type.length() - 2)));
        } else if (type.startsWith("MAP(")) {
            return JSON.objectNode()
                    .put("type", "map")
                    .put("valueContainsNull", true)
                    .<ObjectNode>set("keyType", of(arguments(type).get(0)))
                    .set("valueType", of(arguments(type).get(1)));
        } else if (type.startsWith("STRUCT(")) {
            return struct(fields(type));
        } else if (type.startsWith("DECIMAL(")) {
            return JSON.textNode(type.toLowerCase(Locale.ROOT).replace(" ", ""));
        }
        String primitive = PRIMITIVES.get(type);
        if (primitive == null) {
            throw new IllegalArgumentException("Delta has no type like " + type + "; cast the column");
        }
        return JSON.textNode(primitive);
    }

    private static Map<String, String> fields(String struct) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String field : arguments(struct)) {
            boolean quoted = field.startsWith("\"");
            int end = quoted ? field.indexOf("\" ", 1) + 1 : field.indexOf(' ');
            String name = quoted ? field.substring(1, end - 1).replace("\"\"", "\"") : field.substring(0, end);
            fields.put(name, field.substring(end + 1));
        }
        return fields;
    }

    /** What stands between the outer parentheses, split at its own commas. */
    private static List<String> arguments(String type) {
        List<String> arguments = new ArrayList<>();
        int start = type.indexOf('(') + 1;
        int depth = 0;
        boolean quoted = false;
        for (int i = start; i < type.length(); i++) {
            char c = type.charAt(i);
            if (c == '"' || quoted) {
                quoted ^= c == '"';
            } else if (depth == 0 && (c == ',' || c == ')')) {
                arguments.add(type.substring(start, i).strip());
                start = i + 1;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            }
        }
        return arguments;
    }
}
