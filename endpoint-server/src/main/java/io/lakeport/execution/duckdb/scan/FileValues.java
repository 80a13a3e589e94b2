package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Columns that have one value in each file, which comes from the log: never from a folder's name or the file. */
final class FileValues {
    private FileValues() {}

    static String expression(Field column, List<ScanFile> files, ScanContext context) {
        List<@Nullable String> values = new ArrayList<>();
        for (ScanFile file : files) {
            Object value = file.value(column);
            values.add(value == null ? null : text(value));
        }
        boolean constant = new HashSet<>(values).size() == 1;
        String list = SqlText.boundList(constant ? values.subList(0, 1) : values, context);
        String index = constant ? "1" : "file_index::BIGINT + 1";
        DeltaType type = column.type();
        if (type == Primitive.DATE) {
            return SqlText.dateOf(element(list, "INTEGER", index));
        }
        if (type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ) {
            return "make_timestamp(" + element(list, "BIGINT", index) + ")";
        }
        return type == Primitive.BINARY
                ? "unhex(" + element(list, "VARCHAR", index) + ")"
                : element(list, SqlText.carrier(type), index);
    }

    private static String element(String list, String type, String index) {
        return "list_extract(" + list + "::" + type + "[], " + index + ")";
    }

    private static String text(Object value) {
        if (value instanceof LocalDate date) {
            return Long.toString(date.toEpochDay());
        }
        if (value instanceof LocalDateTime time) {
            return Long.toString(
                    time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND));
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }
}
