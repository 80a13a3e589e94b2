package io.lakeport.bind.tablefunction;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.DeltaColumns;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.bulk.BulkOptions;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.plan.bulk.ParquetTypes;
import io.lakeport.plan.bulk.TextRows;
import io.lakeport.plan.functions.library.json.JsonMembers;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;

/**
 * A column of {@code OPENROWSET}.
 *
 * @param source what the scan reads for it
 * @param steps lead to its value inside that, if that is JSON
 */
record BulkColumn(String name, TsqlType type, BulkScan.Source source, List<Object> steps) {
    private static final BulkScan.Source LINE = BulkScan.Source.text("", 1);

    static List<BulkColumn> inferred(FileSample sample, Database database) {
        if (sample.options().format() == BulkOptions.Format.PARQUET) {
            return sample.parquetFields().stream()
                    .map(field -> new BulkColumn(
                            field.name(),
                            DeltaColumns.type(field, database.stringLength()),
                            new BulkScan.Source(List.of(field), 0),
                            List.of()))
                    .toList();
        }
        TsqlType text = TsqlType.varchar(database.stringLength().orElse(TsqlType.MAX));
        return sample.textColumns().stream()
                .map(column -> sample.options().format() == BulkOptions.Format.JSONL
                        ? new BulkColumn(column.name(), column.type().orElse(text), LINE, List.of(column.name()))
                        : new BulkColumn(
                                column.name(),
                                column.type().orElse(text),
                                BulkScan.Source.text(column.name(), 0),
                                List.of()))
                .toList();
    }

    /**
     * @param place its place in {@code WITH}, from 1
     * @param stored the columns of Parquet files
     */
    static BulkColumn declared(
            TableSource.BulkColumn written, TsqlType type, int place, BulkOptions options, List<Field> stored) {
        String path = written.path();
        List<Object> steps = path == null ? List.of(written.name()) : JsonMembers.steps(path);
        int ordinal = written.ordinal();
        if (options.format() == BulkOptions.Format.JSONL) {
            require(ordinal == 0, written, "JSON has no column numbers");
            return new BulkColumn(written.name(), type, LINE, steps);
        }
        require(!steps.isEmpty() && steps.get(0) instanceof String, written, "its path must start with a name");
        if (options.format() == BulkOptions.Format.PARQUET) {
            require(ordinal <= stored.size(), written, "the files have " + stored.size() + " columns");
            return inParquet(
                    written.name(),
                    type,
                    ordinal == 0 ? steps : List.of(stored.get(ordinal - 1).name()),
                    stored);
        }
        require(path == null || options.hasHeader(), written, "a path into a CSV file needs HEADER_ROW = TRUE");
        return new BulkColumn(
                written.name(),
                type,
                BulkScan.Source.text((String) steps.get(0), ordinal > 0 || options.hasHeader() ? ordinal : place),
                steps.subList(1, steps.size()));
    }

    /** The scan follows the path through structs. The rest of it leads through the JSON of an array, map or variant. */
    private static BulkColumn inParquet(String name, TsqlType type, List<Object> steps, List<Field> stored) {
        List<Field> path = new ArrayList<>();
        DeltaType parent = new DeltaType.Struct(stored);
        while (path.size() < steps.size()
                && parent instanceof DeltaType.Struct struct
                && steps.get(path.size()) instanceof String key) {
            DeltaType otherwise =
                    path.size() == steps.size() - 1 ? ParquetTypes.nearest(type) : new DeltaType.Struct(List.of());
            Field field = Names.match(key, struct.fields(), Field::name).stream()
                    .findFirst()
                    .filter(found -> found.type() != DeltaType.Primitive.VOID)
                    .orElse(Field.of(key, otherwise));
            path.add(field);
            parent = field.type();
        }
        return new BulkColumn(name, type, new BulkScan.Source(path, 0), steps.subList(path.size(), steps.size()));
    }

    private static void require(boolean holds, TableSource.BulkColumn column, String rule) {
        if (!holds) {
            throw FileError.BAD_OPTION.with("WITH", "Column '" + column.name() + "' cannot be found: " + rule);
        }
    }

    /** Names the first place in the file at which this column has the text. */
    String placeOf(String text, RawFile file, BulkOptions options, Cancellation cancellation) {
        String line = "";
        if (options.format() != BulkOptions.Format.PARQUET) {
            try (TextRows rows = TextRows.open(file, options)) {
                int position = source.positionIn(file, rows.names());
                for (var row = rows.next(); row != null; row = line.isEmpty() ? rows.next() : null) {
                    cancellation.throwIfCancelled();
                    String value = row.get(position);
                    if (value != null && text.equals(steps.isEmpty() ? value : JsonMembers.text(value, steps))) {
                        line = ", line " + rows.line();
                    }
                }
            }
        }
        return "file '" + file.path() + "'" + line + ", column '" + name + "'";
    }
}
