package io.lakeport.execution.duckdb.scan;

import static io.lakeport.execution.duckdb.scan.SqlText.literal;
import static io.lakeport.execution.duckdb.scan.SqlText.member;

import io.lakeport.delta.parquet.StoredType;
import io.lakeport.delta.parquet.StoredType.Group;
import io.lakeport.delta.parquet.StoredType.ListOf;
import io.lakeport.delta.parquet.StoredType.MapOf;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.parquet.VariantJson;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Writes the SQL that turns a nested column into JSON, in the form of Spark's {@code to_json}. Every expression here is
 * NULL for a NULL value.
 */
final class JsonSql {
    private final StoredValues values;
    private final String columnInWords;
    private int lambdas;

    JsonSql(StoredValues values, String columnInWords) {
        this.values = values;
        this.columnInWords = columnInWords;
    }

    String json(String value, StoredType stored, DeltaType wanted) {
        if (wanted == Primitive.VOID || stored.equals(new StoredType.Scalar(Primitive.VOID))) {
            return "NULL::VARCHAR";
        }
        if (stored instanceof StoredType.Lone lone) {
            return wanted instanceof DeltaType.Struct struct
                    ? struct("struct_pack(lone := " + value + ")", lone.struct(), struct)
                    : json(value, type(lone.struct(), 0), wanted);
        }
        if (!wanted.isNested()) {
            return scalar(values.scalar(value, stored, wanted), wanted);
        }
        if (stored instanceof StoredType.KeysOf keys) {
            return wanted instanceof DeltaType.Mapping map
                    ? joined('{', value, key -> "concat(" + mapKey(key, keys.key(), map) + ", ':null')", '}')
                    : json(value, new ListOf(keys.key()), wanted);
        }
        if (wanted instanceof DeltaType.Struct struct && stored instanceof Group group) {
            return struct(value, group, struct);
        }
        if (wanted instanceof DeltaType.Array array && stored instanceof ListOf list) {
            return joined('[', value, element -> orNull(json(element, list.element(), array.element())), ']');
        }
        if (wanted instanceof DeltaType.Mapping map && stored instanceof MapOf entries) {
            return joined('{', "map_entries(" + value + ")", entry -> mapEntry(entry, entries, map), '}');
        }
        if (wanted == Primitive.VARIANT && stored instanceof Group group && group.indexOf("metadata") >= 0) {
            return variant(value, group);
        }
        throw values.mismatch(stored, wanted);
    }

    private String struct(String value, Group stored, DeltaType.Struct wanted) {
        List<String> parts = new ArrayList<>(List.of("'{'"));
        for (Field field : wanted.fields()) {
            parts.add(literal((parts.size() > 1 ? "," : "") + VariantJson.quoted(field.name()) + ":"));
            int position = values.find(field, stored);
            parts.add(
                    position < 0
                            ? "'null'"
                            : orNull(json(member(value, position), type(stored, position), field.type())));
        }
        return "CASE WHEN " + value + " IS NOT NULL THEN concat(" + String.join(", ", parts) + ", '}') END";
    }

    private String mapEntry(String entry, MapOf stored, DeltaType.Mapping wanted) {
        return "concat(" + mapKey(member(entry, 0), stored.key(), wanted) + ", ':', "
                + orNull(json(member(entry, 1), stored.value(), wanted.value())) + ")";
    }

    private String mapKey(String value, StoredType stored, DeltaType.Mapping wanted) {
        String key = json(value, stored, wanted.key());
        return wanted.key() == Primitive.STRING
                ? key
                : "CASE WHEN starts_with(" + key + ", '\"') THEN " + key + " ELSE to_json(" + key + ")::VARCHAR END";
    }

    private String variant(String value, Group stored) {
        if (stored.markedVariant()) {
            // DuckDB has put the shredded parts together already.
            String parts = "variant_to_parquet_variant(" + value + ")::STRUCT(metadata BLOB, value BLOB)";
            return "CASE WHEN " + value + " IS NOT NULL THEN lp_variant(base64(" + member(parts, 1) + "), base64("
                    + member(parts, 0) + "), " + literal(columnInWords) + ") END";
        }
        String metadata = "base64(" + member(value, stored.indexOf("metadata")) + ")";
        return "CASE WHEN " + value + " IS NOT NULL THEN " + orNull(shredded(value, stored, metadata)) + " END";
    }

    /** Parquet format, Variant Shredding: a value is in {@code value}, in {@code typed_value}, or split over both. */
    private String shredded(String node, StoredType stored, String metadata) {
        if (!(stored instanceof Group parts)) {
            throw values.mismatch(stored, Primitive.VARIANT);
        }
        int binary = parts.indexOf("value");
        String bytes = binary < 0 ? "NULL::VARCHAR" : "base64(" + member(node, binary) + ")";
        String context = ", " + metadata + ", " + literal(columnInWords);
        String whole = "lp_variant(" + bytes + context + ")";
        int position = parts.indexOf("typed_value");
        if (position < 0) {
            return whole;
        }
        String typed = member(node, position);
        StoredType type = type(parts, position);
        String json;
        if (type instanceof Group object) {
            json = "lp_variant_object(coalesce(" + bytes + ", '')" + context + ", "
                    + shreddedFields(typed, object, metadata) + ")";
        } else if (type instanceof ListOf list) {
            json = joined('[', typed, element -> orNull(shredded(element, list.element(), metadata)), ']');
        } else if (type instanceof StoredType.Scalar scalar && !(scalar.type() instanceof DeltaType.Unsupported)) {
            json = variantScalar(typed, scalar.type());
        } else if (type == StoredType.Special.UUID) {
            json = scalar(typed, Primitive.STRING);
        } else {
            throw values.mismatch(type, Primitive.VARIANT);
        }
        return "CASE WHEN " + typed + " IS NULL THEN " + whole + " ELSE " + json + " END";
    }

    /** The names and values of the fields that are present. */
    private String shreddedFields(String object, Group stored, String metadata) {
        List<String> fields = new ArrayList<>();
        String separator = "chr(" + ScanFunctions.SEPARATOR + ")";
        for (Member field : stored.members()) {
            fields.add(literal(VariantJson.quoted(field.name())) + " || " + separator + " || "
                    + shredded(member(object, fields.size()), field.type(), metadata));
        }
        return "concat_ws(" + separator + ", " + String.join(", ", fields) + ")";
    }

    private static String variantScalar(String value, DeltaType type) {
        if (type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ) {
            return "lp_variant_timestamp(epoch_us(" + value + "), " + (type == Primitive.TIMESTAMP) + ")";
        }
        return type instanceof DeltaType.Decimal decimal && decimal.scale() > 0
                ? "rtrim(rtrim(" + scalar(value, type) + ", '0'), '.')"
                : scalar(value, type);
    }

    private static String scalar(String value, DeltaType type) {
        if (!(type instanceof Primitive primitive)) {
            // DuckDB writes .5 for a decimal without integer digits.
            return "regexp_replace(" + value + "::VARCHAR, '^(-?)[.]', '\\10.')";
        }
        return switch (primitive) {
            case BOOLEAN, BYTE, SHORT, INTEGER, LONG, VARIANT, VOID -> value + "::VARCHAR";
            case FLOAT -> "lp_json_float(" + value + ")";
            case DOUBLE -> "lp_json_double(" + value + ")";
            case DATE -> "lp_json_date(" + SqlText.epochDay(value) + ")";
            case TIMESTAMP, TIMESTAMP_NTZ ->
                "lp_json_timestamp(epoch_us(" + value + "), " + (type == Primitive.TIMESTAMP) + ")";
            case STRING -> "to_json(" + value + "::VARCHAR)::VARCHAR";
            case BINARY -> "('\"' || base64(" + value + ") || '\"')";
        };
    }

    private String joined(char open, String list, UnaryOperator<String> each, char close) {
        String element = "e" + lambdas++;
        return "CASE WHEN " + list + " IS NOT NULL THEN concat('" + open + "', list_aggregate(list_transform(" + list
                + ", lambda " + element + ": " + each.apply(element) + "), 'string_agg', ','), '" + close + "') END";
    }

    private static StoredType type(Group group, int position) {
        return group.members().get(position).type();
    }

    private static String orNull(String json) {
        return "coalesce(" + json + ", 'null')";
    }
}
