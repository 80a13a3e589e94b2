package io.lakeport.delta.type;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's {@code schemaString}. */
public final class SchemaParser {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern DECIMAL = Pattern.compile("decimal\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\)");
    private static final Pattern SIZED_STRING = Pattern.compile("(?:var)?char\\((\\d{1,9})\\)");

    private final ColumnMapping mapping;

    private SchemaParser(ColumnMapping mapping) {
        this.mapping = mapping;
    }

    public static List<Field> parse(String schemaString, ColumnMapping mapping) {
        try {
            return new SchemaParser(mapping).fields(JSON.readTree(schemaString));
        } catch (JsonProcessingException malformed) {
            throw Kind.CORRUPT_LOG.because("its schema is not valid JSON", malformed);
        }
    }

    private List<Field> fields(JsonNode struct) {
        if (!struct.path("fields").isArray()) {
            throw Kind.CORRUPT_LOG.because("its schema has no list of fields");
        }
        List<Field> fields = new ArrayList<>();
        struct.path("fields").forEach(field -> fields.add(field(field)));
        return List.copyOf(fields);
    }

    private Field field(JsonNode json) {
        String name = json.path("name").asText();
        JsonNode metadata = json.path("metadata");
        JsonNode physicalName = metadata.path("delta.columnMapping.physicalName");
        JsonNode id = metadata.path("delta.columnMapping.id");
        if ((mapping != ColumnMapping.NONE && !physicalName.isTextual())
                || (mapping == ColumnMapping.ID && !id.isIntegralNumber())) {
            throw Kind.CORRUPT_LOG.because("it uses column mapping, but column '" + name + "' is not mapped");
        }
        metadata.path("delta.typeChanges").forEach(change -> checkWidening(name, change));
        Matcher sized = SIZED_STRING.matcher(metadata.path("__CHAR_VARCHAR_TYPE_STRING")
                .asText(json.path("type").asText()));
        return new Field(
                name,
                type(json.path("type")),
                json.path("nullable").asBoolean(true),
                mapping == ColumnMapping.NONE ? name : physicalName.asText(),
                mapping == ColumnMapping.ID ? OptionalInt.of(id.asInt()) : OptionalInt.empty(),
                sized.matches() ? OptionalInt.of(Integer.parseInt(sized.group(1))) : OptionalInt.empty(),
                sized.matches() && sized.group().startsWith("char"));
    }

    private DeltaType type(JsonNode json) {
        if (json.isTextual()) {
            return named(json.asText());
        }
        return switch (json.path("type").asText()) {
            case "struct" -> new DeltaType.Struct(fields(json));
            case "array" -> new DeltaType.Array(type(json.path("elementType")));
            case "map" -> new DeltaType.Mapping(type(json.path("keyType")), type(json.path("valueType")));
            case "udt" -> type(json.path("sqlType"));
            default -> named(json.path("type").asText());
        };
    }

    private static DeltaType named(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            if (precision >= 1 && precision <= 38 && scale <= precision) {
                return new Decimal(precision, scale);
            }
        }
        if (name.equals("decimal")) {
            return new Decimal(10, 0);
        }
        if (name.startsWith("string collate ") || SIZED_STRING.matcher(name).matches()) {
            return Primitive.STRING;
        }
        for (Primitive primitive : Primitive.values()) {
            if (primitive.name().toLowerCase(Locale.ROOT).equals(name)) {
                return primitive;
            }
        }
        return switch (name) {
            case "timestamp_nanos", "timestamp_ltz(7)", "timestamp_ltz(8)", "timestamp_ltz(9)" -> Primitive.TIMESTAMP;
            case "timestamp_nanos_ntz", "timestamp_ntz(7)", "timestamp_ntz(8)", "timestamp_ntz(9)" ->
                Primitive.TIMESTAMP_NTZ;
            default -> new DeltaType.Unsupported(name);
        };
    }

    private static void checkWidening(String column, JsonNode change) {
        String from = change.path("fromType").asText();
        String to = change.path("toType").asText();
        if (!TypeWidening.allows(named(from), named(to))) {
            throw Kind.UNSUPPORTED_FEATURE.because(
                    "column '" + column + "' was changed from " + from + " to " + to + ", which is no type widening");
        }
    }
}
