package io.lakeport.catalog.state.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Module;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** The stored form of entities: the name of their class, and their components as JSON. */
final class EntityCodec {
    static final List<Class<? extends Entity>> TYPES = Arrays.stream(Entity.class.getPermittedSubclasses())
            .<Class<? extends Entity>>map(type -> type.asSubclass(Entity.class))
            .toList();

    static final ObjectMapper JSON = new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private EntityCodec() {}

    static String encode(Object stored) {
        try {
            return JSON.writeValueAsString(stored);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    static Entity decode(String kind, String json) throws SQLException {
        Class<? extends Entity> type = TYPES.stream()
                .filter(candidate -> candidate.getSimpleName().equals(kind))
                .findFirst()
                .orElseThrow(() -> new SQLException("it holds an unknown kind of entry, " + kind));
        if (type == Module.class && tree(kind, json) instanceof ObjectNode module && !module.has("bindings")) {
            // Formats 1 and 2 had none.
            return decode(
                    type,
                    module.set("bindings", JSON.valueToTree(Module.Bindings.NONE))
                            .toString());
        }
        if (type == Check.class && tree(kind, json) instanceof ObjectNode check && !check.has("enabled")) {
            // Format 2 had none of these.
            check.put("enabled", true).put("changed", 0).putArray("destinations");
            return decode(type, check.toString());
        }
        return decode(type, json);
    }

    static <T> T decode(Class<T> type, String json) throws SQLException {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw damaged(type.getSimpleName());
        }
    }

    static JsonNode tree(String kind, String json) throws SQLException {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw damaged(kind);
        }
    }

    /** The parser's message would quote the entry, which may hold a password's hash. */
    private static SQLException damaged(String kind) {
        return new SQLException("an entry of the kind " + kind + " is damaged");
    }
}
