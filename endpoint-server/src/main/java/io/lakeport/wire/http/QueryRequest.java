package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.catalog.script.ScriptBatches;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.util.List;

/**
 * The body of {@code POST /v1/query}.
 *
 * @param database empty for the login's default
 * @param rows whether rows are wanted as JSON
 * @param csv whether they are wanted as CSV
 */
public record QueryRequest(
        List<ScriptBatches.Batch> batches, String database, String application, boolean rows, boolean csv) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> KEYS = List.of("sql", "database", "application", "rows", "csv");
    private static final int LONGEST_NAME = 128;

    /** @throws IllegalArgumentException with a sentence for the client */
    public static QueryRequest parse(byte[] body) {
        try {
            JsonNode json = JSON.readTree(body);
            if (!json.path("sql").isTextual()) {
                throw new IllegalArgumentException("The body must be a JSON object with the text \"sql\".");
            } else if (!json.properties().stream().allMatch(entry -> KEYS.contains(entry.getKey()))) {
                throw new IllegalArgumentException("The body may have only the keys " + String.join(", ", KEYS) + ".");
            }
            return new QueryRequest(
                    ScriptBatches.split(json.get("sql").asText()),
                    name(json, "database", ""),
                    name(json, "application", HttpLogin.APPLICATION),
                    flag(json, "rows", true),
                    flag(json, "csv", false));
        } catch (IOException malformed) {
            throw new IllegalArgumentException("The body is not valid JSON.", malformed);
        } catch (StartException faultyScript) {
            throw new IllegalArgumentException(faultyScript.getMessage(), faultyScript);
        }
    }

    private static String name(JsonNode json, String key, String otherwise) {
        JsonNode value = json.path(key);
        if (json.hasNonNull(key) && (!value.isTextual() || value.asText().length() > LONGEST_NAME)) {
            throw new IllegalArgumentException(
                    "\"" + key + "\" must be a text of at most " + LONGEST_NAME + " characters.");
        }
        return value.asText(otherwise);
    }

    private static boolean flag(JsonNode json, String key, boolean otherwise) {
        if (json.hasNonNull(key) && !json.get(key).isBoolean()) {
            throw new IllegalArgumentException("\"" + key + "\" must be true or false.");
        }
        return json.path(key).asBoolean(otherwise);
    }
}
