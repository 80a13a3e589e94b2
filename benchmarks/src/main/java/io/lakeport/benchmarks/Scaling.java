package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Work that must take no more than ten times as long when there is ten times as much of it. */
final class Scaling {
    private Scaling() {}

    /** Each round has two new servers, so that both start with an empty state. */
    static void manyDefinitionsBesideFewer(DataFolder data) throws Exception {
        Path lakehouse = oneTable(data);
        List<RunningServer> servers = new ArrayList<>();
        try {
            new Race("CREATE VIEW, each with a commit of its own", 0, 3)
                    .beforeEachRound(() -> {
                        closeAll(servers);
                        for (int i = 0; i < 2; i++) {
                            servers.add(new RunningServer(lakehouse));
                            warmUp(servers.get(i));
                        }
                    })
                    .add("10,000 views", () -> define(servers.get(0), 10_000))
                    .add("1,000 views", () -> define(servers.get(1), 1000))
                    .run();
        } finally {
            closeAll(servers);
        }
    }

    static void longStringBesideShorter(DataFolder data) throws Exception {
        try (RunningServer server = new RunningServer(oneTable(data));
                Connection sa = server.connect("sa")) {
            new Race("SELECT @s = @s + col", 2, 5)
                    .add("50,000 rows", () -> gather(sa, 50_000))
                    .add("5,000 rows", () -> gather(sa, 5000))
                    .run();
        }
    }

    private static Rows gather(Connection connection, int rows) throws SQLException {
        return Rows.of(
                connection,
                "DECLARE @s varchar(max) = ''; SELECT @s = @s + CAST(value AS char(20)) + ',' FROM GENERATE_SERIES(1, "
                        + rows + "); SELECT LEN(@s) / " + rows);
    }

    /** Otherwise compiling would slow the first thousand, and flatter the ratio. */
    private static void warmUp(RunningServer server) throws SQLException {
        try (Connection sa = server.connect("sa");
                Statement statement = sa.createStatement()) {
            for (int i = 0; i < 3000; i++) {
                statement.execute(view(0));
                statement.execute("DROP VIEW v0");
            }
        }
    }

    private static Rows define(RunningServer server, int count) throws SQLException {
        try (Connection sa = server.connect("sa");
                Statement statement = sa.createStatement()) {
            for (int i = count; i > 0; i--) {
                statement.execute(view(i));
            }
            return Rows.of(sa, "SELECT COUNT(*) FROM v1");
        }
    }

    private static String view(int number) {
        return "CREATE VIEW v" + number + " AS SELECT id FROM t WHERE id > " + number;
    }

    private static void closeAll(List<RunningServer> servers) throws IOException {
        while (!servers.isEmpty()) {
            servers.remove(0).close();
        }
    }

    private static Path oneTable(DataFolder data) throws Exception {
        return data.get("one-table", folder -> {
            try (DuckParquetWriter parquet = new DuckParquetWriter()) {
                new DeltaWriter(parquet, folder.resolve("Tables/t")).append("SELECT id FROM range(100) AS r(id)");
            }
        });
    }
}
