package io.lakeport.wire.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.sync.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * The body of Fabric's {@code refreshMetadata}. Its {@code recreateTables} has nothing to do here.
 *
 * @param tables none for all
 */
record RefreshRequest(long timeoutMillis, List<TableName> tables) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_TABLES = 25;
    private static final List<String> UNITS = List.of("SECONDS", "MINUTES", "HOURS", "DAYS");

    /** @throws IllegalArgumentException with a sentence for the client */
    static RefreshRequest parse(byte[] body) {
        try {
            JsonNode json = JSON.readTree(body);
            require(json.isObject() || json.isMissingNode(), "The body must be a JSON object, or empty.");
            return new RefreshRequest(
                    json.hasNonNull("timeout") ? millis(json.get("timeout")) : TimeUnit.MINUTES.toMillis(15),
                    json.hasNonNull("tables") ? tables(json.get("tables")) : List.of());
        } catch (IOException malformed) {
            throw new IllegalArgumentException("The body is not valid JSON.", malformed);
        }
    }

    private static long millis(JsonNode timeout) {
        String unit = timeout.path("timeUnit").asText().toUpperCase(Locale.ROOT);
        double value = timeout.path("value").asDouble();
        require(
                value > 0 && UNITS.contains(unit),
                "A timeout has a positive value, and a timeUnit of Seconds, Minutes, Hours or Days.");
        return (long) (value * TimeUnit.valueOf(unit).toMillis(1));
    }

    private static List<TableName> tables(JsonNode schemas) {
        String shape = "Tables are listed as [{\"schema\": \"dbo\", \"tableNames\": [\"t\"]}].";
        require(schemas.isArray(), shape);
        List<TableName> tables = new ArrayList<>();
        for (JsonNode schema : schemas) {
            require(schema.path("tableNames").isArray(), shape);
            for (JsonNode name : schema.path("tableNames")) {
                require(name.isTextual() && !name.asText().isEmpty(), shape);
                tables.add(new TableName(schema.path("schema").asText("dbo"), name.asText()));
            }
        }
        require(tables.size() <= MOST_TABLES, "At most " + MOST_TABLES + " tables can be listed.");
        return tables;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
