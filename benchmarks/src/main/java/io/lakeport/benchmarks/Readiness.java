package io.lakeport.benchmarks;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The time from the launcher's start to the answer of a first query. */
final class Readiness {
    private final Deque<RunningServer> running = new ArrayDeque<>();

    private Readiness() {}

    static void manyTablesBesideFew(DataFolder data) throws Exception {
        Race race = new Race("from the start to a first answer", 1, 7);
        Path many = data.get("10000-tables", folder -> writeTables(folder, 10_000));
        Path few = data.get("10-tables", folder -> writeTables(folder, 10));
        Readiness readiness = new Readiness();
        race.add("10,000 tables", () -> readiness.firstAnswer(many))
                .add("10 tables", () -> readiness.firstAnswer(few))
                .afterEachTurn(() -> readiness.running.pop().close())
                .run();
    }

    private Rows firstAnswer(Path lakehouse) throws Exception {
        RunningServer server = new RunningServer(lakehouse);
        running.push(server);
        try (Connection connection = server.connect("sa")) {
            return Rows.of(connection, "SELECT SUM(id) FROM t7");
        }
    }

    private static void writeTables(Path lakehouse, int count) throws IOException {
        Path first = lakehouse.resolve("Tables/t0");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, first).append("SELECT id FROM range(100) AS r(id)");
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
