package io.lakeport.benchmarks.data;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** TPC-DS's tables at scale 1, from io.trino.tpcds. */
public final class Tpcds {
    private static final List<Table> TABLES = Table.getBaseTables().stream()
            .filter(table -> table != Table.DBGEN_VERSION)
            .toList();

    private Tpcds() {}

    public static Workload of(DataFolder data) throws IOException {
        Path lakehouse = data.get("tpcds-1", Tpcds::write);
        return new Workload(
                "TPC-DS, scale 1",
                lakehouse,
                "dbo",
                TABLES.stream().map(Table::getName).toList(),
                TpcdsQueries.all());
    }

    private static void write(Path lakehouse) throws IOException {
        for (Table table : TABLES) {
            if (!table.isChild()) {
                writeText(table, lakehouse);
            }
        }
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            for (Table table : TABLES) {
                new DeltaWriter(parquet, lakehouse.resolve("Tables/dbo").resolve(table.getName()))
                        .append(query(table, text(table, lakehouse)));
                Files.delete(text(table, lakehouse));
            }
        }
    }

    /** The generator makes each return together with its sale. */
    private static void writeText(Table table, Path folder) throws IOException {
        try (Writer own = Files.newBufferedWriter(text(table, folder));
                Writer child = table.hasChild()
                        ? Files.newBufferedWriter(text(table.getChild(), folder))
                        : Writer.nullWriter()) {
            for (List<List<String>> rows : Results.constructResults(table, Session.getDefaultSession())) {
                for (int i = 0; i < rows.size(); i++) {
                    (i == 0 ? own : child)
                            .append(rows.get(i).stream()
                                    .map(value -> Objects.toString(value, ""))
                                    .collect(Collectors.joining("|", "", "\n")));
                }
            }
        }
    }

    private static Path text(Table table, Path folder) {
        return folder.resolve(table.getName() + ".csv");
    }

    private static String query(Table table, Path text) {
        StringJoiner columns = new StringJoiner(", ");
        for (Column column : table.getColumns()) {
            columns.add(column.getName() + ": '" + type(column.getType()) + "'");
        }
        return "FROM read_csv(" + DataFolder.literal(text)
                + ", delim = '|', quote = '', header = false, auto_detect = false, columns = {" + columns + "})";
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case INTEGER -> "INTEGER";
            case IDENTIFIER -> "BIGINT";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            case VARCHAR, CHAR, TIME -> "VARCHAR";
        };
    }
}
