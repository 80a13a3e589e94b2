package io.lakeport.benchmarks;

import io.lakeport.app.demo.RetailLakehouse;
import io.lakeport.benchmarks.data.DataFolder;
import io.lakeport.benchmarks.race.Race;
import io.lakeport.benchmarks.race.Rows;
import io.lakeport.benchmarks.systems.RunningServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.YearMonth;
import java.util.Locale;
import java.util.stream.IntStream;

/** Totals over a large CSV file and over Parquet files, through {@code OPENROWSET}. {@code -Dfiles.megabytes} sets the size. */
final class RawFiles {
    private static final int MEGABYTES = Integer.getInteger("files.megabytes", 1000);
    /** About 10 MB of CSV, which is repeated to reach the size. */
    private static final int BLOCK_ROWS = 170_000;

    private static final int BLOCKS_IN_PARQUET = 5;
    private static final String TOTALS =
            "SELECT store_id, COUNT(*), SUM(quantity), SUM(amount) FROM %s GROUP BY store_id";

    private RawFiles() {}

    static void besideDuckDb(DataFolder data) throws Exception {
        Path lakehouse = data.get("files-" + MEGABYTES, RawFiles::write);
        Path files = lakehouse.resolve("Files");
        String csv = "OPENROWSET(BULK '/Files/%s.csv', HEADER_ROW = TRUE)";
        String duckCsv = "read_csv(" + DataFolder.literal(files.resolve("whole.csv"))
                + ", types = {'amount': 'DECIMAL(12, 2)'})";
        try (RunningServer server = new RunningServer(lakehouse);
                Connection sa = server.connect("sa");
                Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            new Race("a tenth of the CSV file, to warm up", 10, 5)
                    .add(FirstScan.LAKEPORT, () -> Rows.of(sa, TOTALS.formatted(csv.formatted("tenth"))))
                    .run();
            long forTenth = server.peakMemory();
            race(MEGABYTES + " MB of CSV, inferred", sa, csv.formatted("whole"), duck, duckCsv);
            race(
                    "the same, with WITH",
                    sa,
                    csv.formatted("whole") + " WITH (store_id int, quantity int, amount decimal(12, 2))",
                    duck,
                    duckCsv);
            System.out.printf(
                    Locale.ROOT,
                    "  the server's peak memory: %d MiB, and %d MiB for a tenth of the file%n",
                    server.peakMemory(),
                    forTenth);
            race(
                    "about twice those rows in Parquet files",
                    sa,
                    "OPENROWSET(BULK '/Files/parts/*.parquet')",
                    duck,
                    "read_parquet(" + DataFolder.literal(files.resolve("parts/*.parquet")) + ")");
            System.out.printf(Locale.ROOT, "  the server's peak memory: %d MiB%n", server.peakMemory());
        }
    }

    private static void race(String title, Connection sa, String ours, Connection duck, String theirs)
            throws Exception {
        new Race(title, 2, 5)
                .add(FirstScan.LAKEPORT, () -> Rows.of(sa, TOTALS.formatted(ours)))
                .add("bare DuckDB", () -> Rows.of(duck, TOTALS.formatted(theirs)))
                .run();
    }

    private static void write(Path lakehouse) throws IOException {
        Files.createDirectories(lakehouse.resolve("Tables"));
        Path parts = Files.createDirectories(lakehouse.resolve("Files/parts"));
        Path block = lakehouse.resolve("block.csv");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(
                    "SET TimeZone = 'UTC'; CREATE TABLE sales AS SELECT * REPLACE (sold_at::TIMESTAMP AS sold_at) FROM ("
                            + RetailLakehouse.sales(YearMonth.of(2024, 12), 0, BLOCK_ROWS) + ")");
            statement.execute("COPY sales TO " + DataFolder.literal(block));
            statement.execute("COPY (SELECT sales.* FROM sales, range(" + BLOCKS_IN_PARQUET + ")) TO "
                    + DataFolder.literal(parts.resolve("0.parquet")));
        } catch (SQLException e) {
            throw new IOException(e);
        }
        byte[] text = Files.readAllBytes(block);
        Files.delete(block);
        int blocks = (int) Math.max(1, Math.round(MEGABYTES * 1e6 / text.length));
        repeat(text, blocks, parts.resolveSibling("whole.csv"));
        repeat(text, Math.max(1, blocks / 10), parts.resolveSibling("tenth.csv"));
        for (int i = 1; i < 2 * blocks / BLOCKS_IN_PARQUET; i++) {
            Files.copy(parts.resolve("0.parquet"), parts.resolve(i + ".parquet"));
        }
    }

    private static void repeat(byte[] csv, int times, Path file) throws IOException {
        int header = IntStream.range(0, csv.length)
                        .filter(i -> csv[i] == '\n')
                        .findFirst()
                        .orElseThrow()
                + 1;
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(csv, 0, header);
            for (int i = 0; i < times; i++) {
                out.write(csv, header, csv.length - header);
            }
        }
    }
}
