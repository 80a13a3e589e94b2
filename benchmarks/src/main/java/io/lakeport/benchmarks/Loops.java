package io.lakeport.benchmarks;

import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.RunningPostgres;
import io.lakeport.benchmarks.systems.RunningServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;

/** Fills a table variable one row at a time, as scripts do, beside the same loop in PL/pgSQL. */
final class Loops {
    private static final String TOTALS = "SELECT COUNT(*) AS n, SUM(square) AS total, MAX(label) AS label FROM ";

    private static final String T_SQL = """
            SET NOCOUNT ON
            DECLARE @t TABLE (n int, square bigint, label varchar(20))
            DECLARE @i int = 0
            WHILE @i < 10000
            BEGIN
                INSERT @t VALUES (@i, @i * @i, CONCAT('row ', @i))
                SET @i += 1
            END
            """;

    private static final String PL_PGSQL = """
            DO $$
            DECLARE i int := 0;
            BEGIN
                DROP TABLE IF EXISTS t;
                CREATE TEMPORARY TABLE t (n int, square bigint, label varchar(20));
                WHILE i < 10000 LOOP
                    INSERT INTO t VALUES (i, i * i, CONCAT('row ', i));
                    i := i + 1;
                END LOOP;
            END $$""";

    private Loops() {}

    static void besidePostgres(DataFolder data) throws Exception {
        Race race = new Race("10,000 inserts of one row in a WHILE loop", 10, 20);
        Path empty = data.get("empty", folder -> Files.createDirectory(folder.resolve("Tables")));
        try (RunningPostgres postgres = new RunningPostgres();
                Connection direct = postgres.connect();
                Statement loop = direct.createStatement();
                RunningServer server = new RunningServer(empty);
                Connection sa = server.connect("sa")) {
            race.add("Lakeport", () -> Rows.of(sa, T_SQL + TOTALS + "@t"))
                    .add("PL/pgSQL", () -> {
                        loop.execute(PL_PGSQL);
                        return Rows.of(direct, TOTALS + "t");
                    })
                    .run();
        }
    }
}
