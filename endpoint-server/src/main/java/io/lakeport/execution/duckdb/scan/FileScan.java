package io.lakeport.execution.duckdb.scan;

import io.lakeport.catalog.DeltaColumns;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.execution.duckdb.scan.ScanFile.Rows;
import io.lakeport.plan.node.FieldRead;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.types.TsqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * One scan of some columns. Files that can be read alike share a SELECT; for most tables that is all of them.
 *
 * @param fields of structs, which follow the columns
 */
record FileScan(
        Snapshot snapshot,
        List<Field> columns,
        List<FieldRead> fields,
        OptionalInt stringLength,
        ScanFunctions functions,
        Path workFolder,
        ScanContext context) {

    /** Files that can be read alike. */
    private record Group(FileLayout layout, Rows rows) {}

    /** The SELECTs that together read the files, which all have extra values for the same columns. */
    List<String> selects(List<ScanFile> files) {
        columns.forEach(FileScan::checkSupported);
        snapshot.store().prepare(files.stream().map(ScanFile::data).toList(), context.demand());
        Map<Group, List<ScanFile>> groups = new LinkedHashMap<>();
        for (ScanFile file : files) {
            Group group = new Group(snapshot.store().footer(file.data()).layout(), file.rows());
            groups.computeIfAbsent(group, absent -> new ArrayList<>()).add(file);
        }
        List<String> selects = new ArrayList<>();
        groups.forEach((group, members) -> selects.add(select(group, members)));
        return selects;
    }

    private static void checkSupported(Field column) {
        column.type().withParts().forEach(type -> {
            if (type instanceof DeltaType.Unsupported unsupported) {
                throw Kind.UNSUPPORTED_FEATURE.because("column '" + column.name() + "' has the unsupported type "
                        + unsupported.name() + ". A query that leaves this column out can read the table");
            }
        });
    }

    List<String> selectsOfCopies(List<LocalCopy> copies) {
        List<String> selects = new ArrayList<>();
        copies.stream()
                .collect(Collectors.groupingBy(LocalCopy::columns, LinkedHashMap::new, Collectors.toList()))
                .forEach((stored, alike) -> selects.add(SqlText.projection(columns.stream()
                                .map(column -> bounded(column, "copy.c" + stored.indexOf(column)))
                                .toList())
                        + " FROM read_parquet("
                        + SqlText.pathList(
                                alike.stream().map(copy -> copy.path().toString()), context) + options()
                        + ") AS copy"));
        return selects;
    }

    String union(List<String> selects) {
        return selects.isEmpty()
                ? SqlText.projection(Stream.concat(
                                        columns.stream().map(column -> SqlText.nullOf(column.type())),
                                        fields.stream()
                                                .map(field -> inForm(
                                                        field,
                                                        SqlText.nullOf(field.type()) + (field.isList() ? "[]" : ""))))
                                .toList())
                        + " WHERE false"
                : String.join(" UNION ALL ", selects);
    }

    private String select(Group group, List<ScanFile> files) {
        List<DataFile> data = files.stream().map(ScanFile::data).toList();
        ColumnsByLayout reader = new ColumnsByLayout(
                group.layout(), snapshot.tableName(), data.get(0).path());
        Map<Field, String> values = new HashMap<>();
        for (Field column : columns) {
            values.computeIfAbsent(column, absent -> bounded(column, value(column, files, reader)));
        }
        List<String> list = Stream.concat(
                        columns.stream().map(values::get),
                        fields.stream()
                                .map(field -> inForm(
                                        field,
                                        field.isList() ? reader.list(field.path()) : reader.field(field.path()))))
                .toList();
        LocalFiles local = snapshot.store().fetch(data, reader.storedNames(), context.demand());
        context.onClose(local.release());
        Stream<String> paths = reader.needsCopies()
                ? IntStream.range(0, data.size())
                        .mapToObj(i -> plainCopy(data.get(i), local.paths().get(i), reader.storedNames()))
                : local.paths().stream();
        return SqlText.projection(list) + " FROM " + reader.from(SqlText.pathList(paths, context), options())
                + filter(group.rows(), files);
    }

    private static String inForm(FieldRead field, String value) {
        return field.asText() ? "CAST(" + value + " AS VARCHAR)" : value;
    }

    /** The path of a copy that lasts as long as the statement. */
    private String plainCopy(DataFile file, String fetched, Set<String> storedNames) {
        Path copy = workFolder.resolve(UUID.randomUUID() + ".plain");
        context.onClose(() -> copy.toFile().delete());
        snapshot.store().copyPlainly(file, fetched, storedNames, copy, context.demand());
        return copy.toString();
    }

    private boolean isStored(Field column, ScanFile file) {
        return column.type() != Primitive.VOID
                && !snapshot.partitionColumns().contains(column)
                && !file.extraValues().containsKey(column);
    }

    private String value(Field column, List<ScanFile> files, ColumnsByLayout reader) {
        if (column.type() == Primitive.VOID) {
            return SqlText.nullOf(column.type());
        }
        return isStored(column, files.get(0))
                ? reader.expression(column)
                : FileValues.expression(column, files, context);
    }

    /** A value that is longer than its T-SQL type allows is an error: nothing is cut. */
    private String bounded(Field column, String value) {
        TsqlType type = DeltaColumns.type(column, stringLength);
        if (!(type.isString() || type.isBytes()) || type.isMax()) {
            return value;
        }
        String advice = DeltaColumns.declaredBytes(column).isPresent()
                ? "It breaks the column's declared length."
                : "Raise the lakehouse's stringLength.";
        String error = SqlText.raise(
                LakehouseError.STRING_TOO_LONG.with(snapshot.tableName(), column.name(), type.length(), advice));
        return "CASE WHEN " + (type.isString() ? "strlen(" : "octet_length(") + value + ") > " + type.length()
                + " THEN " + error + " ELSE " + value + " END";
    }

    private String options() {
        StringBuilder options = new StringBuilder(", hive_partitioning = false");
        if (Stream.concat(columns.stream().map(Field::type), fields.stream().map(FieldRead::type))
                .anyMatch(type -> type == Primitive.FLOAT || type == Primitive.DOUBLE)) {
            // Parquet's minima and maxima leave NaN out.
            options.append(", can_have_nan = true");
        }
        return options.toString();
    }

    private String filter(Rows rows, List<ScanFile> files) {
        if (rows == Rows.ALL) {
            return "";
        }
        String marked =
                functions.rowIsMarked(files.stream().map(this::markedRows).toList(), context);
        return rows == Rows.MARKED ? " WHERE " + marked : " WHERE NOT " + marked;
    }

    private RoaringBitmap markedRows(ScanFile file) {
        DeletionVector own = file.data().deletionVector();
        RoaringBitmap deleted =
                own == null ? new RoaringBitmap() : snapshot.store().rows(file.data(), own);
        return file.within() == null
                ? deleted
                : RoaringBitmap.andNot(snapshot.store().rows(file.data(), file.within()), deleted);
    }
}
