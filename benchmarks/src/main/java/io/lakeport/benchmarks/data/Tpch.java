package io.lakeport.benchmarks.data;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** TPC-H's tables and 22 queries, from io.trino.tpch. */
public final class Tpch {
    private Tpch() {}

    public static Workload of(DataFolder data, int scale) throws IOException {
        Path lakehouse = data.get("tpch-" + scale, folder -> write(folder, scale));
        List<Workload.Question> questions = new ArrayList<>();
        for (int number = 1; number <= 22; number++) {
            String standard = standard(number, scale);
            questions.add(new Workload.Question("Q" + number, tsql(standard), standard));
        }
        List<String> tables =
                TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
        return new Workload("TPC-H, scale " + scale, lakehouse, "dbo", tables, questions);
    }

    private static String standard(int number, int scale) throws IOException {
        try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)^--.*\\n", "")
                    .replaceAll("(?i)date\\(('[-\\d]+')\\)", "DATE $1")
                    .replaceAll("decimal '([.\\d]+)'", "$1")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    // The specification scales Q11's fraction.
                    .replace(
                            "* 0.0001",
                            "* "
                                    + new BigDecimal("0.0001")
                                            .divide(BigDecimal.valueOf(scale))
                                            .toPlainString())
                    .replace(";", "");
        }
    }

    private static String tsql(String standard) {
        return standard.replaceAll("(?i)date ('[-\\d]+') ([-+]) interval '(\\d+)' (\\w+)", "DATEADD($4, $2$3, DATE $1)")
                .replaceAll("(?i)date ('[-\\d]+')", "CAST($1 AS date)")
                .replaceAll("extract\\(YEAR FROM ", "YEAR(")
                .replaceAll("substr\\(", "SUBSTRING(")
                .replaceFirst("(?s)SELECT(.*)LIMIT (\\d+)", "SELECT TOP $2$1");
    }

    private static void write(Path lakehouse, int scale) throws IOException {
        Path text = lakehouse.resolve("part.csv");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                int parts = table.equals(TpchTable.LINE_ITEM) ? scale : 1;
                for (int part = 1; part <= parts; part++) {
                    writeText(table, scale, part, parts, text);
                    new DeltaWriter(parquet, lakehouse.resolve("Tables/dbo").resolve(table.getTableName()))
                            .append(query(table, text));
                }
            }
        }
        Files.delete(text);
    }

    /** Numbers and dates go as integers, which is several times faster than the library's own lines. */
    private static <E extends TpchEntity> void writeText(TpchTable<E> table, int scale, int part, int parts, Path file)
            throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            StringBuilder line = new StringBuilder();
            for (E row : table.createGenerator(scale, part, parts)) {
                line.setLength(0);
                for (TpchColumn<E> column : table.getColumns()) {
                    (switch (column.getType().getBase()) {
                                case INTEGER -> line.append(column.getInteger(row));
                                case IDENTIFIER -> line.append(column.getIdentifier(row));
                                case DATE -> line.append(column.getDate(row));
                                case DOUBLE -> line.append(Math.round(column.getDouble(row) * 100));
                                case VARCHAR -> line.append(column.getString(row));
                            })
                            .append('|');
                }
                line.setCharAt(line.length() - 1, '\n');
                out.append(line);
            }
        }
    }

    private static String query(TpchTable<?> table, Path text) {
        StringJoiner stored = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (TpchColumn<?> column : table.getColumns()) {
            String name = column.getColumnName();
            TpchColumnType.Base type = column.getType().getBase();
            stored.add(name + (type == TpchColumnType.Base.VARCHAR ? ": 'VARCHAR'" : ": 'BIGINT'"));
            String value = switch (type) {
                case INTEGER -> name + "::INTEGER";
                case IDENTIFIER, VARCHAR -> name;
                case DATE -> "DATE '1970-01-01' + " + name + "::INTEGER";
                case DOUBLE -> "(" + name + "::DECIMAL(15, 0) * 0.01)::DECIMAL(15, 2)";
            };
            values.add(value + " AS " + name);
        }
        return "SELECT " + values + " FROM read_csv(" + DataFolder.literal(text)
                + ", delim = '|', header = false, auto_detect = false, columns = {" + stored + "})";
    }
}
