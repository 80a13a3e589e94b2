package io.lakeport.catalog.system;

import io.lakeport.catalog.DeltaColumns;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;

/**
 * A field of a struct, at any depth of a table's column.
 *
 * @param path as a query names it, with {@code []} for the elements of an array
 */
public record ColumnField(ObjectColumn column, String path, Field field, TsqlType type) {
    /** Parents come before their fields. */
    public static List<ColumnField> of(VisibleCatalog catalog, SchemaObject table) {
        List<ColumnField> fields = new ArrayList<>();
        List<Field> schema = catalog.snapshot(table).map(Snapshot::schema).orElse(List.of());
        for (Field stored : schema) {
            if (stored.type().isNested()) {
                catalog.columns(table).stream()
                        .filter(column -> column.name().equals(stored.name()))
                        .forEach(column -> collect(column, stored.name(), stored.type(), fields));
            }
        }
        return fields;
    }

    private static void collect(ObjectColumn column, String path, DeltaType type, List<ColumnField> fields) {
        if (type instanceof DeltaType.Array array) {
            collect(column, path + "[]", array.element(), fields);
        } else if (type instanceof DeltaType.Struct struct) {
            for (Field field : struct.fields()) {
                String inner = path + "." + field.name();
                fields.add(new ColumnField(
                        column,
                        inner,
                        field,
                        DeltaColumns.fieldType(field, column.column().type())));
                collect(column, inner, field.type(), fields);
            }
        }
    }
}
