package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Listing all tables and describing one, in a lakehouse of 10,000 tables beside one of 1,000. */
final class Browsing {
    private static final int MANY = 10_000;
    private static final int FEW = 1_000;

    private static final String OBJECT_EXPLORER = """
            SELECT SCHEMA_NAME(t.schema_id), t.name FROM sys.tables t
            JOIN sys.indexes i ON i.object_id = t.object_id AND i.index_id < 2
            WHERE NOT EXISTS (SELECT 1 FROM sys.extended_properties WHERE major_id = t.object_id AND name = 'hidden')
            ORDER BY 1, 2""";

    private static final String JOINED_COLUMNS = """
            SELECT c.name, y.name, i.name FROM sys.tables t JOIN sys.all_columns c ON c.object_id = t.object_id
            LEFT JOIN sys.objects d ON d.object_id = c.default_object_id
            LEFT JOIN sys.types y ON y.user_type_id = c.user_type_id
            LEFT JOIN sys.indexes i ON i.object_id = c.object_id AND i.is_primary_key = 1
            WHERE t.name = N't7' AND SCHEMA_NAME(t.schema_id) = N'dbo'""";

    private interface Step {
        ResultSet open(Connection connection) throws SQLException;
    }

    private final Connection many;
    private final Connection few;

    private Browsing(Connection many, Connection few) {
        this.many = many;
        this.few = few;
    }

    static void manyTablesBesideFewer(DataFolder data) throws Exception {
        try (RunningServer large = new RunningServer(data.get("browse-many", folder -> write(folder, MANY)));
                RunningServer small = new RunningServer(data.get("browse-few", folder -> write(folder, FEW)));
                Connection many = large.connect("sa");
                Connection few = small.connect("sa")) {
            Browsing browsing = new Browsing(many, few);
            browsing.list("getTables", sql -> sql.getMetaData().getTables(null, "dbo", "%", null));
            browsing.list("Object Explorer's join", query(OBJECT_EXPLORER));
            browsing.describe("getColumns", sql -> sql.getMetaData().getColumns(null, "dbo", "t7", "%"));
            browsing.describe("sys.columns", query("SELECT * FROM sys.columns WHERE object_id = OBJECT_ID('t7')"));
            browsing.describe(
                    "INFORMATION_SCHEMA", query("SELECT * FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 't7'"));
            browsing.describe("Object Explorer's join", query(JOINED_COLUMNS));
        }
    }

    private void list(String how, Step step) throws Exception {
        new Race("listing all tables by " + how, 10, 15)
                .add("10,000 tables", () -> (double) count(step, many) / MANY)
                .add("1,000 tables", () -> (double) count(step, few) / FEW)
                .run();
    }

    private void describe(String how, Step step) throws Exception {
        new Race("describing one table by " + how, 100, 101)
                .add("among 10,000", () -> count(step, many))
                .add("among 1,000", () -> count(step, few))
                .run();
    }

    private static Step query(String sql) {
        return connection -> connection.createStatement().executeQuery(sql);
    }

    private static int count(Step step, Connection connection) throws SQLException {
        int rows = 0;
        try (ResultSet result = step.open(connection)) {
            while (result.next()) {
                rows++;
            }
        }
        if (rows == 0) {
            throw new IllegalStateException("Nothing was found");
        }
        return rows;
    }

    private static void write(Path lakehouse, int count) throws IOException {
        Path first = lakehouse.resolve("Tables/t0");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, first).append("SELECT id, 'a' AS label, 1.5 AS price FROM range(3) AS r(id)");
        }
        try (Stream<Path> walk = Files.walk(first)) {
            List<Path> paths = walk.toList();
            for (int table = 1; table < count; table++) {
                for (Path path : paths) {
                    Files.copy(path, first.resolveSibling("t" + table).resolve(first.relativize(path)));
                }
            }
        }
    }
}
