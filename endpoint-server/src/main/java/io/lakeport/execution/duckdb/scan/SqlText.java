package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.parquet.VariantJson;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.tsql.error.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pieces of DuckDB's SQL through which a table's names and values pass. */
public final class SqlText {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private SqlText() {}

    static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    /** A list of strings, however long, as one parameter. */
    static String boundList(List<? extends @Nullable String> values, ScanContext context) {
        StringJoiner json = new StringJoiner(",", "[", "]");
        for (String value : values) {
            json.add(value == null ? "null" : VariantJson.quoted(value));
        }
        return "from_json(" + context.bind(json.toString()) + ", '[\"VARCHAR\"]')";
    }

    /** DuckDB takes every path for a pattern. */
    static String pathList(Stream<String> paths, ScanContext context) {
        return boundList(
                paths.map(path -> WILDCARD.matcher(path).replaceAll("[$0]")).toList(), context);
    }

    /** The start of a scan's SELECT. */
    static String projection(List<String> values) {
        List<String> items = new ArrayList<>();
        values.forEach(value -> items.add(value + " AS c" + items.size()));
        return "SELECT " + (items.isEmpty() ? "true AS c0" : String.join(", ", items));
    }

    public static String raise(SqlException error) {
        return "error(" + literal("LP" + error.number() + ":" + error.getMessage()) + ")";
    }

    /** The DuckDB type in which a scan gives values of a Delta type. */
    static String carrier(DeltaType type) {
        if (type instanceof Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        return switch (type instanceof Primitive primitive ? primitive : Primitive.VARIANT) {
            case BOOLEAN -> "BOOLEAN";
            case BYTE, SHORT -> "SMALLINT";
            case INTEGER, VOID -> "INTEGER";
            case LONG -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DATE -> "DATE";
            case TIMESTAMP, TIMESTAMP_NTZ -> "TIMESTAMP";
            case STRING, VARIANT -> "VARCHAR";
            case BINARY -> "BLOB";
        };
    }

    /** Spark pads a {@code char(n)} when it reads, as other writers leave that out. */
    static String padded(String value, Field field) {
        int length = field.paddedLength();
        return length == 0 || field.type() != Primitive.STRING
                ? value
                : "(" + value + " || repeat(' ', " + length + " - length(" + value + ")))";
    }

    static String nullOf(DeltaType type) {
        return "NULL::" + carrier(type);
    }

    /** The UTC time of a TIMESTAMPTZ. A cast would go through ICU, at ten times the cost. */
    static String utc(String timestamp) {
        return "make_timestamp(epoch_us(" + timestamp + "))";
    }

    static String epochDay(String date) {
        return "(" + date + " - DATE '1970-01-01')::INTEGER";
    }

    static String dateOf(String epochDay) {
        return "(DATE '1970-01-01' + " + epochDay + ")";
    }

    /** The member of a struct at a position from 0, so that its name need not appear. */
    static String member(String struct, int position) {
        return "struct_extract_at(" + struct + ", " + (position + 1) + ")";
    }
}
